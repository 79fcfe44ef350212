paths:
  /api/v2/projects/{project}/settings/grouping:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getGroupingSettings
      tags: [grouping]
      summary: Get a project's grouping rules
      responses:
        '200':
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/GroupingSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putGroupingSettings
      tags: [grouping]
      summary: Replace a project's grouping rules
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/GroupingSettings'}}}
      responses:
        '200':
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/GroupingSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/settings/scrubbing:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getScrubbingSettings
      tags: [grouping]
      summary: Get a project's own secrets to scrub
      responses:
        '200':
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/ScrubbingSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putScrubbingSettings
      tags: [grouping]
      summary: Replace a project's own secrets to scrub
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ScrubbingSettings'}}}
      responses:
        '200':
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/ScrubbingSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/source-maps:
    parameters:
      - {$ref: '#/components/parameters/project'}
    put:
      operationId: putSourceMap
      tags: [grouping]
      summary: Store the map of one built file
      parameters:
        - {name: release, in: query, required: true, schema: {type: string}}
        - {name: file, in: query, required: true, schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {type: object}}}
      responses:
        '200':
          description: It holds for every later event.
          content: {application/json: {schema: {$ref: '#/components/schemas/SourceMap'}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listSourceMaps
      tags: [grouping]
      summary: List a release's maps
      parameters:
        - {name: release, in: query, required: true, schema: {type: string}}
      responses:
        '200':
          description: In order of file.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/SourceMap'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSourceMaps
      tags: [grouping]
      summary: Delete one map, or all of a release's
      parameters:
        - {name: release, in: query, required: true, schema: {type: string}}
        - {name: file, in: query, schema: {type: string}}
      responses:
        '200':
          description: How many there were.
          content: {application/json: {schema: {type: object, properties: {deleted: {type: integer}}}}}
        default: {$ref: '#/components/responses/Problem'}

components:
  schemas:
    GroupingSettings:
      type: object
      additionalProperties: false
      properties:
        version: {type: integer, default: 1}
        own_prefixes: {$ref: '#/components/schemas/Texts'}
        library_prefixes: {$ref: '#/components/schemas/Texts'}
    ScrubbingSettings:
      type: object
      additionalProperties: false
      properties:
        keys: {$ref: '#/components/schemas/Texts'}
        safe_keys: {$ref: '#/components/schemas/Texts'}
        patterns: {$ref: '#/components/schemas/Texts'}
    SourceMap:
      type: object
      properties:
        release: {type: string}
        file: {type: string}
        bytes: {type: integer}
        uploaded_utc: {$ref: '#/components/schemas/Time'}

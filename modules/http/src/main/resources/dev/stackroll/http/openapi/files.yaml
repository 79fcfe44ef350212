paths:
  /api/v2/import:
    post:
      operationId: importRows
      tags: [files]
      summary: Submit rows of files, with the server key; a repeated key counts once for a year
      security: [{key: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/ImportRow'}}}}
      responses:
        '202':
          description: The accepted rows are committed.
          content: {application/json: {schema: {$ref: '#/components/schemas/ImportReceipt'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/import:
    parameters:
      - {$ref: '#/components/parameters/project'}
    post:
      operationId: importRowsForProject
      tags: [files]
      summary: Submit rows of files, with the server key; a repeated key counts once for a year
      security: [{key: []}, {token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/ImportRow'}}}}
      responses:
        '202':
          description: The accepted rows are committed.
          content: {application/json: {schema: {$ref: '#/components/schemas/ImportReceipt'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/export:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: exportEvents
      tags: [files]
      summary: Stream raw events, oldest first
      parameters:
        - {name: kind, in: query, schema: {type: string, enum: [stacked, tracked]}}
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
      responses:
        '200':
          description: JSON Lines or CSV.
          content: {application/x-ndjson: {schema: {type: string}}}
        default: {$ref: '#/components/responses/Problem'}
  /script.js:
    get:
      operationId: getTracker
      tags: [tracking]
      summary: The tracker
      security: []
      responses:
        '200':
          description: The script.
          content: {text/javascript: {schema: {type: string}}}
        default: {$ref: '#/components/responses/Problem'}

components:
  schemas:
    ImportRow:
      type: object
      description: The key comes first, and then one of the other two.
      required: [key]
      properties:
        key: {type: string}
        event: {$ref: '#/components/schemas/NewEvent'}
        track: {$ref: '#/components/schemas/TrackedEvent'}
    ImportReceipt:
      allOf:
        - {$ref: '#/components/schemas/Receipt'}
        - type: object
          required: [repeats]
          properties:
            repeats: {type: integer, description: How many of the accepted rows had been stored before.}

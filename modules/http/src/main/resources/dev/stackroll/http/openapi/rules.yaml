paths:
  /api/v2/projects/{project}/analytics/rules:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: getRules
      tags: [rules]
      summary: Get a project's zone, session rules and retention
      responses:
        '200':
          description: The rules in force.
          content: {application/json: {schema: {$ref: '#/components/schemas/Rules'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: changeRules
      tags: [rules]
      summary: Change the fields that are sent
      parameters:
        - name: dry_run
          in: query
          description: Gives the reply that the change would get, and changes nothing.
          schema: {type: boolean, default: false}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: '#/components/schemas/Rules'
                - {type: object, properties: {expected: {$ref: '#/components/schemas/Expected'}}}
      responses:
        '200':
          description: The rules after the change, and what it removes.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Rules'
                  - {type: object, required: [removed], properties: {removed: {$ref: '#/components/schemas/Removed'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/definitions:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: listDefinitions
      tags: [rules]
      summary: List the rollup definitions
      responses:
        '200':
          description: Oldest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Definition'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addDefinition
      tags: [rules]
      summary: Add a definition, and rebuild its history in the background
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [dimensions]
              properties:
                dimensions: {type: array, maxItems: 4, items: {type: string}}
                events: &events {type: array, maxItems: 20, items: {type: string}, description: None means all.}
      responses:
        '200':
          description: It was there already.
          content: &definition {application/json: {schema: {$ref: '#/components/schemas/Definition'}}}
        '201': {description: It is added., content: *definition}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/definitions/{id}:
    parameters:
      - $ref: '#/components/parameters/project'
      - {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/NumericId'}}
    get:
      operationId: getDefinition
      tags: [rules]
      summary: Get a definition, with the progress of its backfill
      responses:
        '200': {description: The definition., content: *definition}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: dropDefinition
      tags: [rules]
      summary: Drop a definition, with its indexes and rows
      responses: &dropped
        '204': {description: It is dropped.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/indexes:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: listRollupIndexes
      tags: [rules]
      summary: List the rollup indexes
      responses:
        '200':
          description: In the order of their definitions.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/RollupIndex'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addRollupIndex
      tags: [rules]
      summary: Add a rollup index, and its definition if that is missing
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [dimension, group_by]
              properties:
                dimension: {type: string, description: The one that filters compare with a value.}
                group_by: {type: array, minItems: 1, maxItems: 3, items: {type: string}}
                events: *events
      responses:
        '200':
          description: It was there already.
          content: &index {application/json: {schema: {$ref: '#/components/schemas/RollupIndex'}}}
        '201': {description: It is added., content: *index}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/indexes/{id}:
    parameters:
      - $ref: '#/components/parameters/project'
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getRollupIndex
      tags: [rules]
      summary: Get a rollup index, with the progress of its backfill
      responses:
        '200': {description: The index., content: *index}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: dropRollupIndex
      tags: [rules]
      summary: Drop a rollup index, and its definition if nothing else needs that
      responses: *dropped
components:
  schemas:
    Rules:
      type: object
      properties:
        version: {type: integer, readOnly: true}
        time_zone: {type: string, description: Fixed once the project has events.}
        session_timeout_minutes: {type: integer, minimum: 1, maximum: 240}
        session_dimensions: {type: array, maxItems: 8, items: {type: string, pattern: '^dimensions\.'}}
        retention_days:
          type: object
          description: 0 keeps nothing, and null keeps all.
          propertyNames: &kinds {enum: [tracked_events, stacked_events, minute_rows, hour_rows, day_rows]}
          additionalProperties: {type: [integer, 'null'], minimum: 0, maximum: 36500}
        kept_from:
          type: object
          readOnly: true
          description: From when each kind is complete. One that is switched off is left out.
          propertyNames: *kinds
          additionalProperties: {$ref: '#/components/schemas/Time'}
    Removed:
      type: object
      description: >-
        What a shorter retention removes. If the events cannot be counted, a dry run is a 503, and a
        real change is made and leaves out both numbers.
      required: [rows]
      properties:
        stacked_events: {type: integer, description: 'Raw events with a stack, dead letters included.'}
        tracked_events: {type: integer, description: 'Raw tracked events, dead letters included.'}
        rows:
          type: array
          description: The kinds of rollup row whose retention is shortened, so that the older ones go.
          items: {type: string, enum: [minute_rows, hour_rows, day_rows]}
    RollupState:
      type: object
      required: [id, events, state, coverage]
      properties:
        id: {type: string}
        events: *events
        state: {type: string, enum: [ready, building, failed], description: A failed build is retried by itself.}
        coverage:
          type: object
          description: Earlier times are read from raw events.
          properties:
            tracked_from: {$ref: '#/components/schemas/Time'}
            stacked_from: {$ref: '#/components/schemas/Time'}
        backfill:
          type: object
          description: Left out once it is ready.
          properties:
            started_utc: {$ref: '#/components/schemas/Time'}
            events_done: {type: integer}
            events_total: {type: integer}
            error: {type: string, description: Why the last attempt failed.}
    Definition:
      allOf:
        - $ref: '#/components/schemas/RollupState'
        - properties:
            dimensions: {$ref: '#/components/schemas/Texts'}
            indexed_by: {$ref: '#/components/schemas/Texts'}
            standalone: {type: boolean, description: False if it is there only for its indexes.}
    RollupIndex:
      allOf:
        - $ref: '#/components/schemas/RollupState'
        - properties:
            definition: {$ref: '#/components/schemas/NumericId'}
            dimension: {type: string}
            group_by: {$ref: '#/components/schemas/Texts'}

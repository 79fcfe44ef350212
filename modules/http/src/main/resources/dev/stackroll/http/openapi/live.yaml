paths:
  /api/v2/live:
    get: &watch
      operationId: watchChanges
      tags: [live]
      summary: Open a WebSocket that pushes the changes in all of the caller's projects
      description: >-
        The server sends LiveMessage as JSON text, and the client sends nothing. The close code 4403
        says that the caller's access has ended; after any other, connect again.
      responses:
        '101':
          description: The socket is open.
          content: {application/json: {schema: {$ref: '#/components/schemas/LiveMessage'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/live:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      <<: *watch
      operationId: watchProjectChanges
      summary: Open a WebSocket that pushes the changes in a project

components:
  schemas:
    LiveMessage:
      oneOf:
        - type: object
          description: The first message. Read now, since every later change is announced.
          required: [type]
          properties: {type: {type: string, enum: [ready]}}
        - type: object
          description: Sent every 25 seconds.
          required: [type]
          properties: {type: {type: string, enum: [ping]}}
        - $ref: '#/components/schemas/LiveChanges'
    LiveChanges:
      type: object
      description: At most one a second for each project. Reads already show what it announces.
      required: [type, project_id, stacks, more_stacks, analytics]
      properties:
        type: {type: string, enum: [changes]}
        project_id: {$ref: '#/components/schemas/NumericId'}
        stacks: {type: array, maxItems: 200, items: {$ref: '#/components/schemas/LiveStack'}}
        more_stacks: {type: boolean, description: More stacks changed than are listed.}
        analytics: {type: boolean, description: Tracked or stacked events of the project were counted.}
    LiveStack:
      type: object
      required: [id, status, total_occurrences, last_occurrence, is_deleted]
      properties:
        id: {$ref: '#/components/schemas/HexId'}
        status: {$ref: '#/components/schemas/StackStatus'}
        total_occurrences: {type: integer, description: Over the stack's whole life.}
        last_occurrence: {$ref: '#/components/schemas/Time'}
        is_deleted: {type: boolean}

paths:
  /api/v2/projects/{project}:
    delete:
      operationId: deleteProject
      tags: [projects]
      summary: Delete a project and all of its data (admin)
      responses:
        '202':
          description: Its keys no longer work and no read shows it. Its data goes in the background.
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties: {id: {$ref: '#/components/schemas/NumericId'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/erase:
    parameters: [{$ref: '#/components/parameters/project'}]
    post:
      operationId: erasePerson
      tags: [projects]
      summary: Erase the raw events of one visitor or user (manage)
      description: Rollups stay as they are. After any answer but 200, repeat the request.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              additionalProperties: false
              properties:
                id:
                  type: string
                  description: A tracked event's visitor, or the user identity of an event with a stack.
      responses:
        '200':
          description: All that they sent before this request is gone.
          content:
            application/json:
              schema:
                type: object
                required: [events, matched]
                properties:
                  events: {type: integer, description: 'How many were removed, dead letters included.'}
                  matched: {type: boolean, description: False if nobody has this id.}
                  message: {type: string, description: 'If nobody matched, a sentence that says so.'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/admin/sweep:
    post:
      operationId: sweep
      tags: [admin]
      summary: Remove expired and deleted data from the disk now, as happens every hour (admin)
      responses:
        '204': {description: The sweep has finished.}
        default: {$ref: '#/components/responses/Problem'}

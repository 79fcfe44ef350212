paths:
  /api/v2/projects/{project}/views:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: listViews
      tags: [views]
      summary: List saved views
      responses:
        '200':
          description: The shared ones and the caller's own, oldest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/View'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createView
      tags: [views]
      summary: Save a view (member, if it is shared)
      requestBody: {$ref: '#/components/requestBodies/View'}
      responses:
        '201': {$ref: '#/components/responses/View'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/views/{id}:
    parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/numericId'}]
    put:
      operationId: replaceView
      tags: [views]
      summary: Replace a view (member, if it is or becomes shared)
      requestBody: {$ref: '#/components/requestBodies/View'}
      responses:
        '200': {$ref: '#/components/responses/View'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: changeView
      tags: [views]
      summary: Change the fields that are sent (member, if it is or becomes shared)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, maxLength: 200}
                page: {$ref: '#/components/schemas/ViewPage'}
                query: {type: string, maxLength: 16384}
                shared: {type: boolean}
                expected: {$ref: '#/components/schemas/Expected'}
      responses:
        '200': {$ref: '#/components/responses/View'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteView
      tags: [views]
      summary: Delete a view (member, if it is shared)
      responses:
        '204': {description: It is gone.}
        default: {$ref: '#/components/responses/Problem'}

components:
  requestBodies:
    View:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [name, page, query]
            additionalProperties: false
            properties:
              name: {type: string, maxLength: 200}
              page: {$ref: '#/components/schemas/ViewPage'}
              query: {type: string, maxLength: 16384}
              shared:
                type: boolean
                description: Left out, a view stays as it was; a new one is private, unless a token saves it.
  responses:
    View:
      description: The view.
      content: {application/json: {schema: {$ref: '#/components/schemas/View'}}}
  schemas:
    ViewPage: {type: string, enum: [stacks, events, manage, analytics, funnel, explorer]}
    View:
      type: object
      required: [id, name, page, query, shared]
      properties:
        id: {$ref: '#/components/schemas/NumericId'}
        name: {type: string}
        page: {$ref: '#/components/schemas/ViewPage'}
        query: {type: string, description: 'The query of the page''s URL, with no ? in front. It may be empty.'}
        shared: {type: boolean}

paths:
  /api/v2/projects/{project}/webhooks:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: listWebhooks
      tags: [alerts]
      summary: List webhooks (manage)
      responses:
        '200':
          description: All of the project's, oldest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Webhook'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createWebhook
      tags: [alerts]
      summary: Add a webhook (manage)
      requestBody: {$ref: '#/components/requestBodies/Webhook'}
      responses:
        '201': {$ref: '#/components/responses/Webhook'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/webhooks/{id}:
    parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/numericId'}]
    put:
      operationId: replaceWebhook
      tags: [alerts]
      summary: Replace a webhook, keeping its secret (manage)
      requestBody: {$ref: '#/components/requestBodies/Webhook'}
      responses:
        '200': {$ref: '#/components/responses/Webhook'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: changeWebhook
      tags: [alerts]
      summary: Change the fields that are sent (manage)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, maxLength: 200}
                url: {type: string, maxLength: 2000}
                format: {$ref: '#/components/schemas/WebhookFormat'}
                events: {type: array, minItems: 1, items: {$ref: '#/components/schemas/WebhookEvent'}}
                enabled: {type: boolean}
                max_per_hour: {type: integer, minimum: 1, maximum: 1000}
                expected: {$ref: '#/components/schemas/Expected'}
      responses:
        '200': {$ref: '#/components/responses/Webhook'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteWebhook
      tags: [alerts]
      summary: Delete a webhook and its deliveries (manage)
      responses:
        '204': {description: It is gone.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/webhooks/{id}/test:
    parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/numericId'}]
    post:
      operationId: testWebhook
      tags: [alerts]
      summary: Send a test message (manage)
      responses:
        '200':
          description: The delivery after its one attempt, delivered or failed.
          content: {application/json: {schema: {$ref: '#/components/schemas/Delivery'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/webhooks/{id}/deliveries:
    parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/numericId'}]
    get:
      operationId: listDeliveries
      tags: [alerts]
      summary: List a webhook's deliveries (manage)
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/after'}]
      responses:
        '200':
          description: Newest first.
          headers:
            Link: {description: 'The URL of the `next` page, if there is one.', schema: {type: string}}
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Delivery'}}}}
        default: {$ref: '#/components/responses/Problem'}

components:
  requestBodies:
    Webhook:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [name, url]
            additionalProperties: false
            properties:
              name: {type: string, maxLength: 200}
              url: {type: string, maxLength: 2000, description: An http or https URL with no user name.}
              format: {$ref: '#/components/schemas/WebhookFormat'}
              events:
                type: array
                minItems: 1
                items: {$ref: '#/components/schemas/WebhookEvent'}
                description: Both by default.
              enabled: {type: boolean, description: True by default.}
              max_per_hour: {type: integer, minimum: 1, maximum: 1000, description: 60 by default.}
  responses:
    Webhook:
      description: The webhook.
      content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}
  schemas:
    WebhookFormat: {type: string, enum: [json, slack], description: By default json.}
    WebhookEvent: {type: string, enum: [stack_created, stack_regressed]}
    Webhook:
      type: object
      required: [id, name, url, format, events, enabled, max_per_hour, created_utc]
      properties:
        id: {$ref: '#/components/schemas/NumericId'}
        name: {type: string}
        url: {type: string}
        format: {$ref: '#/components/schemas/WebhookFormat'}
        events: {type: array, items: {$ref: '#/components/schemas/WebhookEvent'}}
        enabled: {type: boolean}
        max_per_hour: {type: integer, description: Further alerts in any 60 minutes are throttled.}
        created_utc: {type: string, format: date-time}
        secret: {type: string, description: Signs the messages. Only the reply that creates the webhook has it.}
    Delivery:
      type: object
      required: [id, event, title, state, attempts, created_utc]
      properties:
        id: {$ref: '#/components/schemas/NumericId'}
        event: {type: string, enum: [stack_created, stack_regressed, test]}
        stack_id: {$ref: '#/components/schemas/HexId'}
        title: {type: string}
        state: {type: string, enum: [pending, delivered, failed, throttled]}
        attempts: {type: integer, description: 'Those begun, so also one that is under way.'}
        response_status: {type: integer, description: 'Of the last attempt, if the target answered.'}
        error: {type: string, description: 'Why the last attempt failed, or why it was throttled.'}
        created_utc: {type: string, format: date-time}
        next_attempt_utc: {type: string, format: date-time, description: While it is pending.}

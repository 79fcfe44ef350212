paths:
  /api/v2/projects/{project}/settings/submission:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: getSubmissionSettings
      tags: [clients]
      summary: Get a project's allowed origins and rate limits
      responses: &submissionSettings
        '200':
          description: The settings.
          content: &submissionBody {application/json: {schema: {$ref: '#/components/schemas/SubmissionSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putSubmissionSettings
      tags: [clients]
      summary: Replace a project's allowed origins and rate limits
      requestBody: {required: true, content: *submissionBody}
      responses: *submissionSettings
    patch:
      operationId: changeSubmissionSettings
      tags: [clients]
      summary: Change those of a project's allowed origins and rate limits that are sent
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                allowed_origins: {type: array, maxItems: 100, items: {type: string}}
                key_events_per_minute: {type: integer, minimum: 1}
                server_key_events_per_minute: {type: integer, minimum: 1}
                expected: {$ref: '#/components/schemas/Expected'}
      responses: *submissionSettings
  /api/v2/projects/{project}/settings/client:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getClientSettings
      tags: [clients]
      summary: Get a project's settings for Exceptionless clients
      responses:
        '200':
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/ClientSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putClientSettings
      tags: [clients]
      summary: Replace a project's settings for Exceptionless clients
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ClientSettings'}}}
      responses:
        '200':
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/ClientSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/config:
    get:
      operationId: getClientConfig
      tags: [clients]
      summary: The settings that a client obeys; 304 if it has this version
      security: [{key: []}]
      parameters:
        - {name: v, in: query, description: 'The version that the client has.', schema: {type: string}}
      responses:
        '200':
          description: The settings and their version.
          content: {application/json: {schema: {$ref: '#/components/schemas/ClientSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/config:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getClientConfigForProject
      tags: [clients]
      summary: The same for a project
      security: [{key: []}, {token: []}]
      parameters:
        - {name: v, in: query, schema: {type: string}}
      responses:
        '200':
          description: The settings and their version.
          content: {application/json: {schema: {$ref: '#/components/schemas/ClientSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/events/session/heartbeat:
    get:
      operationId: sendHeartbeat
      tags: [clients]
      summary: Lengthen or close a session event
      security: [{key: []}]
      parameters:
        - {name: id, in: query, description: 'Its reference id, or its user.', schema: {type: string}}
        - {name: close, in: query, schema: {type: boolean}}
      responses:
        '200':
          description: It is noted.
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/events/submit:
    get:
      operationId: submitByGet
      tags: [clients]
      summary: Submit one event in the query; other parameters go to its data
      security: [{key: []}]
      parameters:
        - {name: type, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: message, in: query, schema: {type: string}}
        - {name: reference, in: query, schema: {type: string}}
        - {name: date, in: query, schema: {type: string}}
        - {name: count, in: query, schema: {type: string}}
        - {name: value, in: query, schema: {type: string}}
        - {name: geo, in: query, schema: {type: string}}
        - {name: tags, in: query, schema: {type: string}}
        - {name: identity, in: query, schema: {type: string}}
        - {name: identity.name, in: query, schema: {type: string}}
      responses:
        '200':
          description: It is committed.
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/events/submit:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: submitByGetForProject
      tags: [clients]
      summary: Submit one event in the query; other parameters go to its data
      security: [{key: []}, {token: []}]
      parameters:
        - {name: type, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: message, in: query, schema: {type: string}}
        - {name: reference, in: query, schema: {type: string}}
        - {name: date, in: query, schema: {type: string}}
        - {name: count, in: query, schema: {type: string}}
        - {name: value, in: query, schema: {type: string}}
        - {name: geo, in: query, schema: {type: string}}
        - {name: tags, in: query, schema: {type: string}}
        - {name: identity, in: query, schema: {type: string}}
        - {name: identity.name, in: query, schema: {type: string}}
      responses:
        '200':
          description: It is committed.
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/events/submit/{type}:
    parameters:
      - {name: type, in: path, required: true, schema: {type: string}}
    get:
      operationId: submitTypeByGet
      tags: [clients]
      summary: The same with the type in the path
      security: [{key: []}]
      responses:
        '200':
          description: It is committed.
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/events/submit/{type}:
    parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: type, in: path, required: true, schema: {type: string}}
    get:
      operationId: submitTypeByGetForProject
      tags: [clients]
      summary: The same with the type in the path
      security: [{key: []}, {token: []}]
      responses:
        '200':
          description: It is committed.
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/events/by-ref/{reference}/user-description:
    parameters:
      - {$ref: '#/components/parameters/reference'}
    post:
      operationId: describeEvent
      tags: [clients]
      summary: Add a user's words to an event, which may arrive later
      security: [{key: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UserDescription'}}}
      responses:
        '202':
          description: They are committed.
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/events/by-ref/{reference}/user-description:
    parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/reference'}
    post:
      operationId: describeEventForProject
      tags: [clients]
      summary: Add a user's words to an event, which may arrive later
      security: [{key: []}, {token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UserDescription'}}}
      responses:
        '202':
          description: They are committed.
        default: {$ref: '#/components/responses/Problem'}
  /api/{project}/envelope:
    parameters:
      - {$ref: '#/components/parameters/project'}
    post:
      operationId: submitSentryEnvelope
      tags: [clients]
      summary: Submit a Sentry envelope
      description: By default it may be 20 MiB as sent, and 200 MiB after decompression. Attachments are dropped.
      security: [{key: []}]
      parameters:
        - {name: sentry_key, in: query, description: 'Or X-Sentry-Auth.', schema: {type: string}}
      requestBody:
        required: true
        content: {application/x-sentry-envelope: {schema: {type: string}}}
      responses:
        '200':
          description: The event is committed.
          content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/{project}/store:
    parameters:
      - {$ref: '#/components/parameters/project'}
    post:
      operationId: submitSentryStore
      tags: [clients]
      summary: Submit one Sentry event
      security: [{key: []}]
      parameters:
        - {name: sentry_key, in: query, description: 'Or X-Sentry-Auth.', schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {type: string}}}
      responses:
        '200':
          description: The event is committed.
          content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/releases:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: listReleases
      tags: [clients]
      summary: Sessions and crash-free rates by release
      parameters:
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - {name: environment, in: query, schema: {type: string}}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/skip'
      responses:
        '200':
          description: The newest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/ReleaseHealth'}}}}
        default: {$ref: '#/components/responses/Problem'}

components:
  schemas:
    SubmissionSettings:
      type: object
      additionalProperties: false
      properties:
        allowed_origins:
          type: array
          maxItems: 100
          description: The pages that may use the public key. An empty list allows all.
          items: {type: string, examples: ['https://example.com', '*.example.com']}
        key_events_per_minute: {type: integer, minimum: 1, default: 60000000}
        server_key_events_per_minute: {type: integer, minimum: 1, default: 60000000}
    ClientSettings:
      type: object
      properties:
        version: {type: integer, readOnly: true}
        settings: {type: object, additionalProperties: {type: string}}
    UserDescription:
      type: object
      properties: {email_address: {type: string}, description: {type: string}, data: {type: object}}
    ReleaseHealth:
      type: object
      properties:
        release: {type: string}
        first_session: {$ref: '#/components/schemas/Time'}
        sessions: {type: integer}
        errored: {type: integer}
        crashed: {type: integer}
        abnormal: {type: integer}
        unhandled: {type: integer}
        crash_free_rate: {type: number}

paths:
  /api/v2/track:
    post: &track
      operationId: track
      tags: [tracking]
      summary: Submit analytics events, with the project's server key
      security: [{key: []}]
      parameters:
        - name: Idempotency-Key
          in: header
          description: A post that repeats a key of the last 24 hours is acknowledged and not counted.
          schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: '#/components/schemas/TrackedEvent'
                - {type: array, items: {$ref: '#/components/schemas/TrackedEvent'}}
          application/x-ndjson:
            schema: {type: string, description: One JSON event a line.}
      responses: &tracked
        '202':
          description: The accepted events are committed, or were dropped on purpose, as a bot's are.
          content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/track:
    parameters: [{$ref: '#/components/parameters/project'}]
    post:
      <<: *track
      operationId: trackForProject
      summary: Submit analytics events to a project, with its server key or a token that may manage it
      security: [{key: []}, {token: []}]
  /api/v2/beacon:
    post:
      operationId: sendBeacon
      tags: [tracking]
      summary: Submit one event or error from a browser; the request tells its visitor and time
      security: [{key: []}]
      parameters:
        - {name: key, in: query, description: The public key in place of the header., schema: {type: string}}
      requestBody:
        required: true
        description: At most 8 KiB, or 64 KiB with an error.
        content: {text/plain: {schema: {$ref: '#/components/schemas/Beacon'}}}
      responses: *tracked
  /api/event:
    post:
      operationId: sendPlausibleEvent
      tags: [tracking]
      summary: Submit one event as to Plausible, for the projects that claim its domains
      security: []
      requestBody:
        required: true
        description: At most 64 KiB.
        content:
          application/json: {schema: {$ref: '#/components/schemas/PlausibleEvent'}}
          text/plain: {schema: {$ref: '#/components/schemas/PlausibleEvent'}}
      responses: *tracked
  /api/v2/projects/{project}/domains:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: listDomains
      tags: [tracking]
      summary: List the domains that a project claims
      responses:
        '200':
          description: In order of name.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Domain'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/domains/{domain}:
    parameters:
      - $ref: '#/components/parameters/project'
      - {name: domain, in: path, required: true, schema: {type: string, maxLength: 253}}
    put:
      operationId: claimDomain
      tags: [tracking]
      summary: Claim a domain; it is a 409 if another project has
      responses:
        '200':
          description: The domain, in lower case and without www.
          content: {application/json: {schema: {$ref: '#/components/schemas/Domain'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: releaseDomain
      tags: [tracking]
      summary: Release a domain
      responses:
        '204': {description: It is released.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/settings/tracking:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: getTrackingSettings
      tags: [tracking]
      summary: Show what a project derives and keeps of tracked events
      responses: &trackingSettings
        '200':
          description: Every field.
          content: {application/json: {schema: {$ref: '#/components/schemas/TrackingSettings'}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: setTrackingSettings
      tags: [tracking]
      summary: Replace those settings for later events; a missing field takes its default
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/TrackingSettings'}}}
      responses: *trackingSettings

components:
  schemas:
    SentDimensions:
      type: object
      description: A standard name replaces the derived value. Any other is stored as dimensions.NAME.
      additionalProperties: {type: [string, number, boolean, 'null']}
    SentValues: {type: object, additionalProperties: {type: number}}
    TrackedEvent:
      type: object
      required: [name]
      properties:
        name: {type: string, examples: [pageview, signup]}
        date: {$ref: '#/components/schemas/Time'}
        id: {type: string, description: A repeat within 24 hours is not counted again.}
        visitor: {type: string, description: Your own id for the person. It is only hashed.}
        url: {type: string}
        referrer: {type: string}
        ip: {type: string, description: The visitor's. It is never stored.}
        user_agent: {type: string, description: The visitor's. It is never stored.}
        dimensions: {$ref: '#/components/schemas/SentDimensions'}
        values: {$ref: '#/components/schemas/SentValues'}
        interactive: {type: boolean, default: true, description: Whether it can end a bounce.}
    Beacon:
      type: object
      description: Has either n or e.
      properties:
        'n': {type: string, description: The event's name.}
        u: {type: string, description: The page's URL.}
        r: {type: string, description: The referrer.}
        p: {$ref: '#/components/schemas/SentDimensions'}
        m: {$ref: '#/components/schemas/SentValues'}
        h: {type: [boolean, integer], description: Whether the URL's fragment is the page.}
        e:
          type: object
          properties:
            type: {type: string}
            message: {type: string}
            stack: {type: string}
            handled: {type: boolean, default: false}
        release: {type: string, description: Of an error.}
        environment: {type: string, description: Of an error.}
    PlausibleEvent:
      type: object
      description: Each field also has a short name, which is its first letter, or $ for revenue.
      required: [name, url]
      properties:
        name: {type: string}
        url: {type: string}
        domain: {type: string, description: 'Up to 10, with commas between them. By default the host of the URL.'}
        referrer: {type: string}
        props: {type: [object, string], description: Also meta. Each is stored as dimensions.NAME.}
        revenue:
          type: [object, string]
          properties: {amount: {type: [number, string]}, currency: {type: string}}
        interactive: {type: boolean, default: true}
        hashMode: {type: [boolean, integer]}
    Domain: {type: object, required: [domain], properties: {domain: {type: string}}}
    TrackingSettings:
      type: object
      additionalProperties: false
      properties:
        visitors: {type: string, enum: [daily, persistent, explicit, none], default: daily}
        place_precision: {type: string, enum: [none, country, region, city], default: city}
        user_agent_details: {type: boolean, default: true}
        user_agent_versions: {type: boolean, default: false}
        keep_query: {type: boolean, default: false}
        allowed_dimensions: {$ref: '#/components/schemas/Texts'}
        denied_dimensions: {$ref: '#/components/schemas/Texts'}
        max_dimensions: {type: integer, minimum: 0, maximum: 128, default: 32}
        max_values: {type: integer, minimum: 0, maximum: 128, default: 32}
        max_dimension_length: {type: integer, minimum: 1, maximum: 512, default: 512}
        store_bots: {type: boolean, default: false}
        trim_trailing_slash: {type: boolean, default: true}
        lowercase_paths: {type: boolean, default: false}
        sources: {type: object, description: Names by referring host., additionalProperties: {type: string}}
        internal_hosts: {$ref: '#/components/schemas/Texts'}
        browser_events: {$ref: '#/components/schemas/Texts'}

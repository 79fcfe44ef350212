# Served as /api/v2/openapi.json, with info.version filled in. OpenApiTest holds it to the router.
openapi: 3.1.0
info:
  title: Stackroll
  description: Groups errors and logs into stacks, and ranks them. A field with no value is left out.
security:
  - token: []
paths:
  /api/v2/events:
    post: &submit
      operationId: submitEvents
      tags: [events]
      summary: Submit events to the key's project
      security: [{key: []}]
      parameters:
        - name: Idempotency-Key
          in: header
          description: A post that repeats a key of the last 24 hours is acknowledged and not counted.
          schema: {type: string}
        - {name: Content-Encoding, in: header, schema: {type: string, enum: [gzip, deflate, br, zstd, identity]}}
      requestBody:
        required: true
        description: The body's first character decides its form. Of the content type, only charset is read.
        content:
          application/json:
            schema:
              oneOf:
                - $ref: '#/components/schemas/NewEvent'
                - {type: array, items: {$ref: '#/components/schemas/NewEvent'}}
          application/x-ndjson:
            schema: {type: string, description: One JSON event a line.}
          text/plain:
            schema: {type: string, description: One log message a line.}
      responses:
        '202':
          description: The accepted events are committed.
          content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}}
        default: {$ref: '#/components/responses/Problem'}
    get: &listEvents
      operationId: listEvents
      tags: [events]
      summary: List events
      parameters:
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/mode'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/before'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/include'
      responses:
        '200': {$ref: '#/components/responses/Events'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/events:
    parameters: [{$ref: '#/components/parameters/project'}]
    post:
      <<: *submit
      operationId: submitProjectEvents
      summary: Submit events to a project, with its key or a token that may manage it
      security: [{key: []}, {token: []}]
    get: {<<: *listEvents, operationId: listProjectEvents}
  /api/v2/stacks/{id}/events:
    parameters: [{$ref: '#/components/parameters/id'}]
    get: {<<: *listEvents, operationId: listStackEvents, summary: List a stack's events}
  /api/v2/events/by-ref/{reference}:
    parameters: [{$ref: '#/components/parameters/reference'}]
    get: &listByReference
      operationId: listEventsByReference
      tags: [events]
      summary: List the events that have a reference id
      parameters:
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/mode'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/before'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/include'
      responses:
        '200': {$ref: '#/components/responses/Events'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/events/by-ref/{reference}:
    parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/reference'}]
    get: {<<: *listByReference, operationId: listProjectEventsByReference}
  /api/v2/events/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getEvent
      tags: [events]
      summary: Get an event
      responses:
        '200':
          description: The event.
          headers:
            Link:
              description: The `previous` and `next` event of its stack, and the stack as `parent`.
              schema: {type: string}
          content: {application/json: {schema: {$ref: '#/components/schemas/Event'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/events/{id}/trace:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getEventTrace
      tags: [events]
      summary: Get an event's errors and their frames, however they were sent
      responses:
        '200':
          description: It has no errors unless the event has an @error or a @simple_error.
          content: {application/json: {schema: {$ref: '#/components/schemas/Trace'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/fields:
    get:
      operationId: listFields
      tags: [events]
      summary: List the fields that filters take
      responses:
        '200':
          description: Their main names, without synonyms.
          content: {application/json: {schema: {$ref: '#/components/schemas/Fields'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/flush:
    post:
      operationId: flush
      tags: [events]
      summary: Wait until everything accepted so far shows in every read
      responses:
        '204': {description: It all shows.}
        default: {$ref: '#/components/responses/Problem'}

  /api/v2/stack-rollups:
    get: &rank
      operationId: rankStacks
      tags: [stacks]
      summary: Rank stacks by their matching events
      parameters:
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - name: sort
          in: query
          description: Ties go by stack id, ascending.
          schema:
            type: string
            default: -total
            enum: [total, -total, users, -users, first_occurrence, -first_occurrence, last_occurrence, -last_occurrence]
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/before'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/include'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: One row for each stack that has a matching event.
          headers:
            Link: {$ref: '#/components/headers/Link'}
            X-Result-Count: {$ref: '#/components/headers/X-Result-Count'}
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/StackRollup'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/stack-rollups:
    parameters: [{$ref: '#/components/parameters/project'}]
    get: {<<: *rank, operationId: rankProjectStacks}
  /api/v2/stack-rollups/stats:
    get: &stats
      operationId: getStackStats
      tags: [stacks]
      summary: Total and chart the matching events
      parameters:
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
      responses:
        '200':
          description: The totals and the chart.
          content: {application/json: {schema: {$ref: '#/components/schemas/StackStats'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/stack-rollups/stats:
    parameters: [{$ref: '#/components/parameters/project'}]
    get: {<<: *stats, operationId: getProjectStackStats}
  /api/v2/stack-rollups/sparklines:
    get: &sparklines
      operationId: getStackSparklines
      tags: [stacks]
      summary: Chart the matching events of each of some stacks
      parameters:
        - {name: ids, in: query, required: true, description: 'Up to 100 stack ids, joined by commas.', schema: {type: string}}
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
      responses:
        '200':
          description: The buckets are those of the stats route.
          content: {application/json: {schema: {$ref: '#/components/schemas/StackSparklines'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/stack-rollups/sparklines:
    parameters: [{$ref: '#/components/parameters/project'}]
    get: {<<: *sparklines, operationId: getProjectStackSparklines}
  /api/v2/stacks:
    get: &listStacks
      operationId: listStacks
      tags: [stacks]
      summary: List stored stacks by their own fields
      description: The time applies to last_occurrence, or to first_occurrence after the prefix `first|`.
      parameters:
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/mode'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/before'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/include'
      responses:
        '200':
          description: Stacks, or with mode=summary their rollup rows.
          headers:
            Link: {$ref: '#/components/headers/Link'}
            X-Result-Count: {$ref: '#/components/headers/X-Result-Count'}
          content:
            application/json:
              schema:
                type: array
                items:
                  oneOf: [{$ref: '#/components/schemas/Stack'}, {$ref: '#/components/schemas/StackRollup'}]
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/stacks:
    parameters: [{$ref: '#/components/parameters/project'}]
    get: {<<: *listStacks, operationId: listProjectStacks}
  /api/v2/stacks/{id}:
    get:
      operationId: getStack
      tags: [stacks]
      summary: Get a stack
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: The stack.
          content: {application/json: {schema: {$ref: '#/components/schemas/Stack'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteStacks
      tags: [triage]
      summary: Delete stacks and their events
      parameters: [{$ref: '#/components/parameters/stackIds'}]
      responses:
        '202':
          description: The stacks are gone from reads. Their events are purged in the background.
          content: {application/json: {schema: {$ref: '#/components/schemas/Changed'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/stacks/{id}/breakdown:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getStackBreakdown
      tags: [stacks]
      summary: Divide a stack's matching events by one field
      parameters:
        - {name: by, in: query, required: true, schema: {type: string, enum: [release, environment, browser, os, page]}}
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - {name: limit, in: query, schema: {type: integer, default: 10, maximum: 100}}
      responses:
        '200':
          description: Each event is in one row.
          content: {application/json: {schema: {$ref: '#/components/schemas/StackBreakdown'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/stacks/{id}/occurrences:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getStackOccurrences
      tags: [stacks]
      summary: Count a stack's events by UTC hour, or by day in the project's zone
      parameters:
        - {name: interval, in: query, schema: {type: string, enum: [hour, day], default: day}}
        - $ref: '#/components/parameters/time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
      responses:
        '200':
          description: The whole buckets that overlap the range and hold an event, ascending.
          content:
            application/json:
              schema: {type: array, maxItems: 10000, items: {$ref: '#/components/schemas/Occurrences'}}
        default: {$ref: '#/components/responses/Problem'}

  /api/v2/stacks/{id}/mark-fixed:
    parameters: [{$ref: '#/components/parameters/stackIds'}]
    post:
      operationId: markFixed
      tags: [triage]
      summary: Mark stacks as fixed
      parameters:
        - name: version
          in: query
          description: Only events of this release or a later one then regress them. Also spelt `release`.
          schema: {type: string, maxLength: 200}
      responses: &changed
        '200':
          description: The change shows in every read.
          content: {application/json: {schema: {$ref: '#/components/schemas/Changed'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/stacks/{id}/mark-snoozed:
    parameters: [{$ref: '#/components/parameters/stackIds'}]
    post:
      operationId: markSnoozed
      tags: [triage]
      summary: Snooze stacks
      parameters:
        - name: snoozeUntilUtc
          in: query
          required: true
          description: At least 5 minutes ahead. Also spelt `snooze_until_utc`.
          schema: {type: string, format: date-time}
      responses: *changed
  /api/v2/stacks/{id}/change-status:
    parameters: [{$ref: '#/components/parameters/stackIds'}]
    post:
      operationId: changeStatus
      tags: [triage]
      summary: Set the status of stacks
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [open, fixed, ignored, discarded], default: open}}
      responses: *changed
  /api/v2/stacks/{id}/mark-critical:
    parameters: [{$ref: '#/components/parameters/stackIds'}]
    post:
      operationId: markCritical
      tags: [triage]
      summary: Give the future events of stacks the tag Critical
      responses: *changed
    delete:
      operationId: unmarkCritical
      tags: [triage]
      summary: Stop giving the events of stacks the tag Critical
      responses: &done
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/stacks/{id}/add-link:
    parameters: [{$ref: '#/components/parameters/stackIds'}]
    post:
      operationId: addLink
      tags: [triage]
      summary: Add a link to stacks, which hold up to 50 each
      requestBody: {$ref: '#/components/requestBodies/Link'}
      responses: *changed
  /api/v2/stacks/{id}/remove-link:
    parameters: [{$ref: '#/components/parameters/stackIds'}]
    post:
      operationId: removeLink
      tags: [triage]
      summary: Remove a link from stacks
      requestBody: {$ref: '#/components/requestBodies/Link'}
      responses: *done

  /api/v2/projects:
    post:
      operationId: createProject
      tags: [projects]
      summary: Create a project (admin)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              additionalProperties: false
              properties:
                name: {type: string, minLength: 1, maxLength: 200}
                time_zone: {type: string, default: UTC, description: An IANA name.}
      responses:
        '201': {$ref: '#/components/responses/Project'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listProjects
      tags: [projects]
      summary: List the token's projects
      responses:
        '200':
          description: All of them, oldest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Project'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: getProject
      tags: [projects]
      summary: Get a project
      responses:
        '200': {$ref: '#/components/responses/Project'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/tokens:
    post:
      operationId: createToken
      tags: [tokens]
      summary: Issue a token (admin)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, role]
              additionalProperties: false
              properties:
                name: {type: string, minLength: 1, maxLength: 200}
                role: {$ref: '#/components/schemas/Role'}
                projects:
                  type: array
                  description: At least one for read and manage; none for admin.
                  items: {$ref: '#/components/schemas/NumericId'}
      responses:
        '201':
          description: The token, with the secret that is shown only here.
          content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listTokens
      tags: [tokens]
      summary: List the tokens that are not revoked (admin)
      responses:
        '200':
          description: All of them, oldest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Token'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/tokens/{id}:
    delete:
      operationId: revokeToken
      tags: [tokens]
      summary: Revoke a token, at once (admin)
      parameters: [{name: id, in: path, required: true, schema: {$ref: '#/components/schemas/NumericId'}}]
      responses: *done

  /api/v2/admin/pipeline:
    get:
      operationId: getPipeline
      tags: [admin]
      summary: Check how ingestion is doing (admin)
      responses:
        '200':
          description: Its present figures.
          content: {application/json: {schema: {$ref: '#/components/schemas/Pipeline'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/admin/dead-letters:
    get:
      operationId: listDeadLetters
      tags: [admin]
      summary: List the events that the index refused for good (admin)
      parameters:
        - {name: limit, in: query, schema: {type: integer, default: 10, maximum: 100}}
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: Oldest first.
          headers:
            Link: {$ref: '#/components/headers/Link'}
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/DeadLetter'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/admin/dead-letters/replay:
    post:
      operationId: replayDeadLetters
      tags: [admin]
      summary: Index dead letters again (admin)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ids:
                  type: array
                  description: Without it, all are replayed.
                  items: {$ref: '#/components/schemas/NumericId'}
      responses:
        '200':
          description: Those that failed again stay, with their new reason.
          content:
            application/json:
              schema:
                type: object
                required: [indexed, failed]
                properties: {indexed: {type: integer}, failed: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/admin/stack-index/rebuild:
    post:
      operationId: rebuildStackIndex
      tags: [admin]
      summary: Rebuild the stack lookup index from PostgreSQL, and swap it in (admin)
      responses:
        '200':
          description: The new index is in use.
          content:
            application/json:
              schema:
                type: object
                required: [index, stacks]
                properties: {index: {type: string}, stacks: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}

  /health/live:
    get:
      operationId: checkLive
      tags: [status]
      summary: Check that the process answers
      security: []
      responses:
        '200': {$ref: '#/components/responses/Up'}
  /health/ready:
    get:
      operationId: checkReady
      tags: [status]
      summary: Check that both stores answer
      security: []
      responses:
        '200': {$ref: '#/components/responses/Up'}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      operationId: getMetrics
      tags: [status]
      summary: Get the server's metrics
      security: []
      responses:
        '200':
          description: In Prometheus' text format.
          content: {text/plain: {schema: {type: string}}}
  /api/v2/about:
    get:
      operationId: getAbout
      tags: [status]
      summary: Get the server's version
      security: []
      responses:
        '200':
          description: The name and version.
          content:
            application/json:
              schema:
                type: object
                required: [name, version]
                properties: {name: {type: string}, version: {type: string}}
  /api/v2/openapi.json:
    get:
      operationId: getOpenApi
      tags: [status]
      summary: Get this document
      security: []
      responses:
        '200':
          description: An OpenAPI 3.1 document.
          content: {application/json: {schema: {type: object}}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: 'The admin token, or one from /api/v2/tokens.'}
    key: {type: http, scheme: bearer, description: A project's key or server key. It only submits.}

  parameters:
    project: {name: project, in: path, required: true, schema: {$ref: '#/components/schemas/NumericId'}}
    id: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/HexId'}}
    reference: {name: reference, in: path, required: true, schema: {type: string}}
    stackIds:
      name: id
      in: path
      required: true
      description: Stack ids, joined by commas. Those not found are skipped; if none is found, it is a 404.
      schema: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/HexId'}}
    filter:
      {name: filter, in: query, schema: {type: string}, example: 'status:open environment:production'}
    time:
      {name: time, in: query, description: All time by default., schema: {type: string}, example: last 24 hours}
    time_zone:
      name: time_zone
      in: query
      description: An IANA name. By default the project's when the read covers one project, else UTC.
      schema: {type: string}
    offset:
      {name: offset, in: query, description: A fixed offset in place of time_zone., schema: {type: string}, example: -300m}
    sort:
      {name: sort, in: query, description: 'A field, with - in front for descending.', schema: {type: string}}
    mode: {name: mode, in: query, schema: {type: string, enum: [summary]}}
    limit:
      name: limit
      in: query
      description: Below 1 means 10, and above 1,000 means 1,000.
      schema: {type: integer, default: 10}
    before: {name: before, in: query, description: The cursor of a previous link., schema: {type: string}}
    after: {name: after, in: query, description: The cursor of a next link., schema: {type: string}}
    include: {name: include, in: query, description: Adds X-Result-Count., schema: {type: string, enum: [total]}}

  headers:
    X-Stackroll-Warning:
      description: On a CSV file, the warnings of its plan.
      schema: {type: string}
    Link:
      description: The URLs of the `previous` and `next` page, where those exist.
      schema: {type: string}
    X-Result-Count:
      description: With include=total, the rows of the whole list.
      schema: {type: integer}

  requestBodies:
    Link:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [value]
            additionalProperties: false
            properties:
              value: {type: string, maxLength: 2000, description: An http or https URL.}

  responses:
    Problem:
      description: A failure. 429 and 503 are worth a retry.
      headers:
        Retry-After: {description: 'On 429 and 503, in seconds.', schema: {type: integer}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Events:
      description: Events, or with mode=summary their summaries. The newest come first by default.
      headers:
        Link: {$ref: '#/components/headers/Link'}
        X-Result-Count: {$ref: '#/components/headers/X-Result-Count'}
      content:
        application/json:
          schema:
            type: array
            items:
              oneOf: [{$ref: '#/components/schemas/Event'}, {$ref: '#/components/schemas/EventSummary'}]
    Project:
      description: The project.
      content: {application/json: {schema: {$ref: '#/components/schemas/Project'}}}
    Up:
      description: It does.
      content:
        application/json:
          schema: {type: object, required: [status], properties: {status: {type: string, enum: [up]}}}

  schemas:
    NumericId: {type: string, pattern: '^[0-9]+$'}
    HexId: {type: string, pattern: '^[0-9a-f]{24}$'}
    Time: {type: string, format: date-time}
    Texts: {type: array, items: {type: string}}
    Expected:
      type: object
      description: >-
        Fields of the body, with the values that the caller last read. If one has since taken a value
        that is neither this nor the one sent, the answer is a 409 and nothing changes.
    Role: {type: string, enum: [read, manage, admin]}
    StackStatus: {type: string, enum: [open, fixed, regressed, snoozed, ignored, discarded]}
    Problem:
      type: object
      required: [type, title, status, instance, code]
      properties:
        type: {type: string, description: 'urn:stackroll:problem: and the code.'}
        title: {type: string, description: The cause and the mend.}
        status: {type: integer}
        instance: {type: string, description: The method and path.}
        code:
          type: string
          enum:
            [invalid_request, invalid_body, invalid_filter, invalid_time, malformed_cursor,
             conflicting_cursors, mismatched_cursor, unprocessable, unauthenticated, forbidden,
             not_found, method_not_allowed, upload_timeout, conflict, too_large,
             unsupported_media_type, overloaded, rate_limited, storage_failure, misconfigured,
             internal_error]
        position: {type: integer, description: 'Where in the text the fault is, from 0.'}
        errors:
          type: object
          description: On a 422, the messages by field.
          additionalProperties: {$ref: '#/components/schemas/Texts'}
    NewEvent:
      type: object
      description: Keys may be snake_case, camelCase or PascalCase. Unknown ones move into data.
      properties:
        type: {type: string, examples: [error, log, usage, '404']}
        date: {$ref: '#/components/schemas/Time'}
        source: {type: string}
        message: {type: string}
        tags:
          oneOf: [{$ref: '#/components/schemas/Texts'}, {type: object, additionalProperties: {type: string}}]
        count: {type: integer, minimum: 1}
        value: {type: number}
        geo: {type: string}
        reference_id: {type: string, description: A repeat within 24 hours is not counted again.}
        release: {type: string}
        environment: {type: string}
        data: {type: object, description: 'Your own keys, and @error, @user, @request, @stack and the like.'}
    Receipt:
      type: object
      required: [accepted, rejected]
      properties:
        accepted: {type: integer, description: Includes repeats and the events of discarded stacks.}
        rejected:
          type: array
          items:
            type: object
            required: [index, reason]
            properties: {index: {type: integer}, reason: {type: string}}
    Event:
      type: object
      required: [id, project_id, stack_id, is_first_occurrence, created_utc, type, date, count, data]
      properties:
        id: {$ref: '#/components/schemas/HexId'}
        project_id: {$ref: '#/components/schemas/NumericId'}
        stack_id: {$ref: '#/components/schemas/HexId'}
        is_first_occurrence: {type: boolean, description: Whether this event opened its stack.}
        created_utc: {$ref: '#/components/schemas/Time'}
        type: {type: string}
        date: {$ref: '#/components/schemas/Time'}
        source: {type: string}
        message: {type: string}
        tags: {$ref: '#/components/schemas/Texts'}
        count: {type: integer}
        value: {type: number}
        geo: {type: string}
        reference_id: {type: string}
        release: {type: string}
        environment: {type: string}
        handled: {type: boolean}
        data: {type: object}
        notes: {$ref: '#/components/schemas/Texts', description: What was repaired on arrival.}
    EventSummary:
      type: object
      required: [id, project_id, project_name, stack_id, date, type, tags, template_key, data]
      properties:
        id: {$ref: '#/components/schemas/HexId'}
        project_id: {$ref: '#/components/schemas/NumericId'}
        project_name: {type: string}
        stack_id: {$ref: '#/components/schemas/HexId'}
        date: {$ref: '#/components/schemas/Time'}
        type: {type: string}
        tags: {$ref: '#/components/schemas/Texts'}
        version: {type: string, description: The event's release.}
        template_key: {type: string, examples: [event-error-summary]}
        data: {type: object, description: The template's values.}
    Stack:
      type: object
      required:
        [id, project_id, type, status, title, signature_hash, signature_info, duplicate_signature,
         tags, references, total_occurrences, first_occurrence, last_occurrence,
         occurrences_are_critical, allow_notifications, is_deleted, created_utc, updated_utc]
      properties:
        id: {$ref: '#/components/schemas/HexId'}
        project_id: {$ref: '#/components/schemas/NumericId'}
        type: {type: string}
        status: {$ref: '#/components/schemas/StackStatus'}
        title: {type: string}
        signature_hash: {type: string}
        signature_info: {type: object, additionalProperties: {type: string}}
        duplicate_signature: {type: string, description: The project's id and the hash.}
        tags: {$ref: '#/components/schemas/Texts'}
        references: {$ref: '#/components/schemas/Texts', description: Its links.}
        total_occurrences: {type: integer, description: The sum of its events' counts.}
        first_occurrence: {$ref: '#/components/schemas/Time'}
        last_occurrence: {$ref: '#/components/schemas/Time'}
        first_release: {type: string}
        last_release: {type: string}
        date_fixed: {$ref: '#/components/schemas/Time'}
        fixed_in_version: {type: string}
        snooze_until_utc: {$ref: '#/components/schemas/Time'}
        occurrences_are_critical: {type: boolean}
        allow_notifications: {type: boolean, description: Whether it is open or regressed.}
        is_deleted: {type: boolean}
        created_utc: {$ref: '#/components/schemas/Time'}
        updated_utc: {$ref: '#/components/schemas/Time'}
    StackRollup:
      type: object
      required:
        [id, project_id, project_name, title, status, tags, total, users, total_users,
         first_occurrence, last_occurrence, template_key, data]
      properties:
        id: {$ref: '#/components/schemas/HexId'}
        project_id: {$ref: '#/components/schemas/NumericId'}
        project_name: {type: string}
        title: {type: string}
        status: {$ref: '#/components/schemas/StackStatus'}
        tags: {$ref: '#/components/schemas/Texts'}
        total: {type: integer, description: The sum of the matching events' counts.}
        users: {type: integer, description: Their distinct identities.}
        total_users: {type: integer, description: 'The project''s identities in the range, whatever the filter.'}
        first_occurrence: {$ref: '#/components/schemas/Time', description: Of the matching events.}
        last_occurrence: {$ref: '#/components/schemas/Time', description: Of the matching events.}
        template_key: {type: string, examples: [stack-error-summary]}
        data: {type: object, description: The template's values.}
    StackStats:
      type: object
      required: [total_events, total_stacks, new_stacks, interval, buckets]
      properties:
        total_events: {type: integer}
        total_stacks: {type: integer}
        new_stacks: {type: integer, description: The matching stacks first seen in the range.}
        interval: {type: string, format: duration, description: The width of a bucket.}
        buckets:
          type: array
          description: Ascending, the empty ones included.
          items:
            type: object
            required: [date, events, stacks]
            properties:
              date: {$ref: '#/components/schemas/Time'}
              events: {type: integer}
              stacks: {type: integer}
    StackSparklines:
      type: object
      required: [interval, dates, stacks]
      properties:
        interval: {type: string, format: duration, description: The width of a bucket.}
        dates: {type: array, description: The starts of the buckets., items: {$ref: '#/components/schemas/Time'}}
        stacks:
          type: object
          description: By stack id, the events in each bucket. A stack with no matching event is left out.
          additionalProperties: {type: array, items: {type: integer}}
    StackBreakdown:
      type: object
      required: [total, total_rows, rows]
      properties:
        total: {type: integer, description: 'Of all rows, also those past the limit.'}
        total_rows: {type: integer}
        rows:
          type: array
          description: The largest first.
          items:
            type: object
            required: [value, total, filter]
            properties:
              value: {type: [string, 'null'], description: Null for the events that have none.}
              total: {type: integer}
              filter: {type: string, description: A term that finds these events among the matching ones.}
    Fields:
      type: object
      required: [events, stacks, analytics]
      properties:
        events: {type: array, description: For events and stack rollups., items: {$ref: '#/components/schemas/Field'}}
        stacks: {type: array, description: For stored stacks., items: {$ref: '#/components/schemas/Field'}}
        analytics: {type: array, items: {$ref: '#/components/schemas/Field'}}
    Field:
      type: object
      required: [name, kind]
      properties:
        name: {type: string, description: 'That of a prefix ends in a dot, which a key follows.'}
        kind: {type: string, enum: [exact, whole, words, number, date, flag, geo, prefix]}
        values: {$ref: '#/components/schemas/Texts', description: Where they are a fixed set.}
    Trace:
      type: object
      required: [errors]
      properties:
        errors:
          type: array
          description: The outermost first, and then each cause.
          items:
            type: object
            required: [frames]
            properties:
              type: {type: string}
              message: {type: string}
              frames: {type: array, description: The throwing one first., items: {$ref: '#/components/schemas/TraceFrame'}}
              text: {type: string, description: A trace in which no frame could be read.}
    TraceFrame:
      type: object
      required: [in_app]
      properties:
        function: {type: string, description: With its namespace and type.}
        file: {type: string}
        line: {type: integer}
        column: {type: integer}
        in_app: {type: boolean, description: By the project's present grouping rules.}
        source_line: {type: string}
        lines_before: {$ref: '#/components/schemas/Texts'}
        lines_after: {$ref: '#/components/schemas/Texts'}
    Occurrences:
      type: object
      required: [date, total, first_occurrence, last_occurrence]
      properties:
        date: {$ref: '#/components/schemas/Time', description: The start of the hour or day.}
        total: {type: integer}
        first_occurrence: {$ref: '#/components/schemas/Time'}
        last_occurrence: {$ref: '#/components/schemas/Time'}
    Changed:
      type: object
      required: [ids]
      properties:
        ids: {type: array, description: The stacks that were found., items: {$ref: '#/components/schemas/HexId'}}
        workers: {$ref: '#/components/schemas/Texts', description: 'On a deletion, and always empty.'}
    Project:
      type: object
      description: A read token is shown no key, server_key or dsn.
      required: [id, name, time_zone]
      properties:
        id: {$ref: '#/components/schemas/NumericId'}
        name: {type: string}
        time_zone: {type: string}
        key: {type: string, description: Submits events. It may be public.}
        server_key: {type: string, description: Submits events. Keep it on your servers.}
        dsn: {type: string, description: 'The server, key and project as one URL.'}
    Token:
      type: object
      required: [id, name, role, projects, created_utc]
      properties:
        id: {$ref: '#/components/schemas/NumericId'}
        name: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        projects: {type: array, items: {$ref: '#/components/schemas/NumericId'}}
        created_utc: {$ref: '#/components/schemas/Time'}
        token: {type: string, description: 'The secret, only in the reply that issues it.'}
    Pipeline:
      type: object
      required:
        [backlog_events, backlog_bytes, backlog_limit_bytes, backlog_age_seconds, retained_rows,
         dead_letters, events_accepted, flush_failures]
      properties:
        backlog_events: {type: integer, description: Accepted and not yet rolled up.}
        backlog_bytes: {type: integer}
        backlog_limit_bytes: {type: integer, description: 'At this size, posts are refused.'}
        backlog_age_seconds: {type: number, description: Of its oldest event.}
        retained_rows: {type: integer, description: Kept in memory after a failed flush.}
        dead_letters: {type: integer, description: Stored now.}
        events_accepted: {type: integer, description: Since the server started.}
        flush_failures: {type: integer, description: Since the server started.}
    DeadLetter:
      type: object
      required: [id, event_id, project_id, created_utc, failed_utc, reason, event_json]
      properties:
        id: {$ref: '#/components/schemas/NumericId'}
        event_id: {$ref: '#/components/schemas/HexId'}
        project_id: {$ref: '#/components/schemas/NumericId'}
        stack_id: {$ref: '#/components/schemas/HexId'}
        created_utc: {$ref: '#/components/schemas/Time'}
        failed_utc: {$ref: '#/components/schemas/Time'}
        reason: {type: string}
        event_json: {type: string, description: The event as it was journaled.}

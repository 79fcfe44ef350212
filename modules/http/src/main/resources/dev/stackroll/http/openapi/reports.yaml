paths:
  /api/v2/projects/{project}/analytics/summary:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getSummary
      tags: [analytics]
      summary: The headline figures of the traffic, and its errors
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/timeseries:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getTimeseries
      tags: [analytics]
      summary: The traffic over time
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
        - {name: interval, in: query, description: 'Chosen from the range by default.', schema: {type: string}}
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/breakdown:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getBreakdown
      tags: [analytics]
      summary: The traffic by one dimension
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
        - {name: dimension, in: query, required: true, schema: {type: string}}
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/skip'
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/pages:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getPages
      tags: [analytics]
      summary: The most visited pages
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/skip'
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/exit-pages:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getExitPages
      tags: [analytics]
      summary: The pages on which visits end
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/skip'
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/goals:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getGoalsReport
      tags: [analytics]
      summary: How many visitors reached each goal
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/skip'
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/bots:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getBots
      tags: [analytics]
      summary: The stored hits of bots
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
        - {name: dimension, in: query, description: 'By default the bot and its category.', schema: {type: string}}
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/skip'
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/realtime:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: getRealtime
      tags: [analytics]
      summary: The pages of the last minutes, from raw events
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/segment'
        - $ref: '#/components/parameters/compare'
        - $ref: '#/components/parameters/source'
        - $ref: '#/components/parameters/format'
        - {name: minutes, in: query, description: '5 by default.', schema: {type: integer}}
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/skip'
      responses:
        '200':
          description: The report.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/goals:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: listGoals
      tags: [analytics]
      summary: List a project's goals
      responses:
        '200':
          description: Oldest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Goal'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createGoal
      tags: [analytics]
      summary: Add a goal
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Goal'}}}
      responses:
        '201':
          description: The goal.
          content: {application/json: {schema: {$ref: '#/components/schemas/Goal'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/goals/{goal}:
    parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: goal, in: path, required: true, schema: {type: string}}
    put:
      operationId: replaceGoal
      tags: [analytics]
      summary: Replace a goal
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Goal'}}}
      responses:
        '200':
          description: The goal.
          content: {application/json: {schema: {$ref: '#/components/schemas/Goal'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteGoal
      tags: [analytics]
      summary: Delete a goal
      responses:
        '204':
          description: It is deleted.
        default: {$ref: '#/components/responses/Problem'}

components:
  parameters:
    report_time: {name: time, in: query, schema: {type: string, default: 30d}}
    segment:
      name: segment
      in: query
      description: 'Such as: sessions with purchase where dimensions.plan:pro'
      schema: {type: array, maxItems: 16, items: {type: string}}
    compare: {name: compare, in: query, description: 'previous-period, previous-year, or any time.', schema: {type: string}}
    source: {name: source, in: query, schema: {type: string, enum: [auto, rollups, raw], default: auto}}
    skip: {name: skip, in: query, schema: {type: integer, minimum: 0, default: 0}}
    format: {name: format, in: query, description: A CSV file holds every row., schema: {type: string, enum: [json, csv]}}
  schemas:
    Report:
      description: A metric that does not apply is null.
      allOf:
        - $ref: '#/components/schemas/AnalyticsResult'
        - {properties: {interval: {type: [string, 'null']}}}
    Goal:
      type: object
      description: It needs an event, a page or both.
      required: [name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        event: {type: string, default: pageview}
        page: {type: [string, 'null'], description: 'A path, in which * is any text.'}
        value: {type: [string, 'null'], description: The numeric value to add up.}

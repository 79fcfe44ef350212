paths:
  /api/v2/projects/{project}/analytics/funnel:
    parameters:
      - {$ref: '#/components/parameters/project'}
    post:
      operationId: queryFunnel
      tags: [analytics]
      summary: Count how far visitors got through ordered steps
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/FunnelQuery'}}}
      responses:
        '200':
          description: The visitors at each step.
          content: {application/json: {schema: {$ref: '#/components/schemas/Funnel'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/stacks/{id}/impact:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getStackImpact
      tags: [stacks]
      summary: Compare the sessions that met a stack with the others on the same pages
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - {name: goal, in: query, description: 'A stored goal by its id or name, or else an event. By default, the first stored goal.', schema: {type: string}}
        - $ref: '#/components/parameters/segment'
        - {name: filter, in: query, description: 'On the dimensions of a session.', schema: {type: string}}
      responses:
        '200':
          description: A correlation, not a cause.
          content: {application/json: {schema: {$ref: '#/components/schemas/StackImpact'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/analytics/impact:
    parameters:
      - {$ref: '#/components/parameters/project'}
    get:
      operationId: rankImpact
      tags: [analytics]
      summary: Rank error stacks by the conversions that their sessions lack
      parameters:
        - $ref: '#/components/parameters/report_time'
        - $ref: '#/components/parameters/time_zone'
        - $ref: '#/components/parameters/offset'
        - {name: goal, in: query, description: 'A stored goal by its id or name, or else an event. By default, the first stored goal.', schema: {type: string}}
        - $ref: '#/components/parameters/segment'
        - {name: filter, in: query, description: 'On the dimensions of a session.', schema: {type: string}}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/format'
        - {name: skip, in: query, schema: {type: integer}}
      responses:
        '200':
          description: A correlation, not a cause.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/ImpactRanking'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

components:
  schemas:
    EventChoice:
      type: object
      properties:
        event: {type: [string, 'null'], description: 'By default pageview, or with a stack any event of it.'}
        stack: {type: [string, 'null'], description: The id of a stack.}
        filter: {type: [string, 'null']}
    Segment:
      oneOf:
        - allOf:
            - $ref: '#/components/schemas/EventChoice'
            - type: object
              properties:
                scope: {type: string, enum: [visitors, sessions], default: visitors}
                exclude: {type: boolean, default: false}
        - {type: string, example: 'visitors with purchase where dimensions.plan:pro'}
    FunnelQuery:
      type: object
      additionalProperties: false
      required: [steps]
      properties:
        time: {type: string, default: 30d}
        time_zone: {type: string}
        offset: {type: string}
        steps: {type: array, minItems: 2, maxItems: 64, items: {$ref: '#/components/schemas/EventChoice'}}
        window_minutes: {type: number, exclusiveMinimum: 0, description: 'From the first step. Without it, all steps lie in one session.'}
        filter: {type: string, description: Holds for every step.}
        segments: {type: array, maxItems: 16, items: {$ref: '#/components/schemas/Segment'}}
        breakdown: {type: string, description: A dimension of the first step.}
        limit: {type: integer, minimum: 1, maximum: 1000, default: 100, description: Of the rows of the breakdown.}
    FunnelFigures:
      type: object
      required: [visitors, rate_from_first, rate_from_previous, drop_off]
      properties:
        visitors: {type: integer}
        rate_from_first: {type: number}
        rate_from_previous: {type: number}
        drop_off: {type: integer, description: Those who reached the step before and not this one.}
    Funnel:
      type: object
      required: [range, time_zone, steps, rows, total_rows, plan]
      properties:
        range: {$ref: '#/components/schemas/AnalyticsRange'}
        time_zone: {type: string}
        steps:
          type: array
          items: {allOf: [{$ref: '#/components/schemas/EventChoice'}, {$ref: '#/components/schemas/FunnelFigures'}]}
        rows:
          type: array
          items:
            type: object
            required: [dimensions, steps]
            properties:
              dimensions: {type: object, additionalProperties: {type: [string, 'null']}}
              steps: {type: array, items: {$ref: '#/components/schemas/FunnelFigures'}}
        total_rows: {type: integer}
        plan: {$ref: '#/components/schemas/QueryPlan'}
    ImpactSide:
      type: object
      required: [sessions, conversions, rate]
      properties:
        sessions: {type: integer}
        conversions: {type: integer}
        rate: {type: number, description: 'For the others, weighted by page.'}
    ImpactRow:
      type: object
      required: [id, title, status, sessions, visitors, ended_sessions, ended_rate, pages, conversion]
      properties:
        id: {type: string}
        title: {type: string}
        status: {type: string}
        sessions: {type: integer}
        visitors: {type: integer}
        ended_sessions: {type: integer, description: Those that ended within a minute of last meeting it.}
        ended_rate: {type: number}
        pages:
          type: array
          items:
            type: object
            required: [page, sessions]
            properties: {page: {type: [string, 'null']}, sessions: {type: integer}}
        conversion:
          type: [object, 'null']
          description: Null without a goal.
          required: [verdict, shortfall, difference, interval, met, others]
          properties:
            verdict: {type: string, enum: [harmful, no_clear_harm, sample_too_small]}
            shortfall: {type: number, description: The conversions that are missing at the rate of the others.}
            difference: {type: number, description: 'The rate of those who met it, less that of the others.'}
            interval:
              type: object
              description: Of the difference.
              required: [low, high]
              properties: {low: {type: number}, high: {type: number}}
            met: {$ref: '#/components/schemas/ImpactSide'}
            others: {$ref: '#/components/schemas/ImpactSide'}
    ImpactBasis:
      type: object
      required: [range, time_zone, goal, total_sessions, events_without_session, confidence, note, plan]
      properties:
        range: {$ref: '#/components/schemas/AnalyticsRange'}
        time_zone: {type: string}
        goal:
          type: [object, 'null']
          properties: {name: {type: string}, event: {type: string}, page: {type: [string, 'null']}}
        total_sessions: {type: integer}
        events_without_session: {type: integer, description: 'Errors that found no session, and so are in no figure.'}
        confidence: {type: number, description: The chance that the intervals of all stacks hold at once.}
        note: {type: string}
        plan: {$ref: '#/components/schemas/QueryPlan'}
    StackImpact:
      allOf: [{$ref: '#/components/schemas/ImpactBasis'}, {$ref: '#/components/schemas/ImpactRow'}]
    ImpactRanking:
      allOf:
        - $ref: '#/components/schemas/ImpactBasis'
        - type: object
          required: [rows, total_rows]
          properties:
            rows: {type: array, items: {$ref: '#/components/schemas/ImpactRow'}}
            total_rows: {type: integer}

paths:
  /api/v2/projects/{project}/analytics/query:
    parameters: [{$ref: '#/components/parameters/project'}]
    post:
      operationId: queryAnalytics
      tags: [analytics]
      summary: Count events, visitors and sessions, by dimension and over time
      parameters: [{$ref: '#/components/parameters/format'}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/AnalyticsQuery'}}}
      responses:
        '200':
          description: The rows, their totals, and where they came from.
          headers: {X-Stackroll-Warning: {$ref: '#/components/headers/X-Stackroll-Warning'}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/AnalyticsResult'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

components:
  schemas:
    AnalyticsQuery:
      type: object
      additionalProperties: false
      properties:
        time: {type: string, default: 30d}
        time_zone: {type: string, description: An IANA name. The project's by default.}
        offset: {type: string, description: A fixed offset in place of time_zone.}
        event: {type: string, default: pageview, description: What a metric reads unless it names another.}
        metrics:
          type: array
          items: {type: string}
          minItems: 1
          maxItems: 32
          default: [events, visitors]
          example: [visitors, bounce_rate, 'sum:revenue@purchase']
        group_by: {type: array, items: {type: string}, maxItems: 8, example: [page, dimensions.plan]}
        filter: {type: string, example: 'country:DE page:/blog/*'}
        segments: {type: array, maxItems: 16, items: {$ref: '#/components/schemas/Segment'}}
        interval: {type: string, description: 'minute, hour, day, week, month, year, or a multiple such as 5m or 6h.'}
        fill: {type: string, enum: [none, zero, previous, linear], default: zero}
        source: {type: string, enum: [auto, rollups, raw], default: auto}
        compare: {type: string, description: 'previous-period, previous-year, or any time.'}
        having: {type: array, items: {type: string}, maxItems: 32, example: ['exits>0']}
        order_by: {type: array, items: {type: string}, maxItems: 32, example: [-visitors, page]}
        limit: {type: integer, minimum: 1, description: All rows by default.}
        limit_per_bucket: {type: integer, minimum: 1, description: Keeps the first rows of each bucket.}
        skip: {type: integer, minimum: 0, default: 0}
        only_rows_with_base_event: {type: boolean, default: false}
        omit_missing: {type: boolean, default: false, description: Leaves out rows in which a dimension is missing.}
        omit_inapplicable_metrics:
          type: boolean
          default: false
          description: Leaves out a metric that the grouping or the filter rules out, and does not refuse it.
    AnalyticsResult:
      type: object
      required: [range, time_zone, rows, totals, total_rows, plan]
      properties:
        range: {$ref: '#/components/schemas/AnalyticsRange'}
        time_zone: {type: string}
        rows: {type: array, items: {$ref: '#/components/schemas/AnalyticsRow'}}
        totals: {$ref: '#/components/schemas/MetricValues'}
        total_rows: {type: integer, description: Counted before paging.}
        previous:
          type: object
          description: Only with compare.
          properties:
            range: {$ref: '#/components/schemas/AnalyticsRange'}
            totals: {$ref: '#/components/schemas/MetricValues'}
            change: {$ref: '#/components/schemas/MetricValues'}
        plan: {$ref: '#/components/schemas/QueryPlan'}
    AnalyticsRow:
      type: object
      required: [bucket, dimensions, values]
      properties:
        bucket: {type: [string, 'null'], format: date-time, description: "Its start, with the zone's offset."}
        dimensions: {type: object, additionalProperties: {type: [string, 'null']}}
        values: {$ref: '#/components/schemas/MetricValues'}
        previous:
          type: object
          description: The row of the same group and bucket position in the compared range.
          properties:
            bucket: {type: [string, 'null'], format: date-time}
            values: {$ref: '#/components/schemas/MetricValues'}
            change: {$ref: '#/components/schemas/MetricValues'}
    MetricValues:
      type: object
      description: By metric key. Null stands for a number that is not finite, such as a change from 0.
      additionalProperties: {type: [number, 'null']}
    AnalyticsRange:
      type: object
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time, description: Not included.}
    QueryPlan:
      type: object
      properties:
        complete: {type: boolean, description: False if there is a warning.}
        steps:
          type: array
          items:
            type: object
            properties:
              event: {type: string}
              dimensions: {type: array, items: {type: string}}
              source: {type: string, enum: [month, day, hour, minute, raw]}
              from: {type: string, format: date-time}
              to: {type: string, format: date-time}
              index: {type: [string, 'null'], description: The dimension whose rollup index was used.}
        suggestions: {type: array, items: {type: string}, description: What would make the query faster.}
        warnings: {type: array, items: {type: string}, description: Why the answer is incomplete.}
        notices: {type: array, items: {type: string}, description: 'What is unusual, and leaves the answer complete.'}

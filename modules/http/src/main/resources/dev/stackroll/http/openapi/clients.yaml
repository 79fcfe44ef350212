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

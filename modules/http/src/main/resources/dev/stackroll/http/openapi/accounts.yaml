security:
  - cookie: []
paths:
  /api/v2/auth/me:
    get:
      operationId: getSignIn
      tags: [accounts]
      summary: Say who is signed in, if anybody
      security: []
      responses:
        '200': {$ref: '#/components/responses/SignIn'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/auth/sign-in:
    post:
      operationId: signIn
      tags: [accounts]
      summary: Sign in, and get the cookie
      description: A wrong email or password is a 401, and too many of them a 429.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, password]
              additionalProperties: false
              properties:
                email: {type: string}
                password: {type: string}
      responses:
        '200': {$ref: '#/components/responses/SignIn'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/auth/sign-out:
    post:
      operationId: signOut
      tags: [accounts]
      summary: End this browser's sign-in
      security: []
      responses:
        '204': {description: The cookie no longer works.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/auth/password:
    post:
      operationId: changePassword
      tags: [accounts]
      summary: Change one's own password
      security: [{cookie: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [current_password, password]
              additionalProperties: false
              properties:
                current_password: {type: string}
                password: {$ref: '#/components/schemas/NewPassword'}
      responses:
        '204': {description: It is changed. The account's other sign-ins have ended.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/auth/link:
    post:
      operationId: describeLink
      tags: [accounts]
      summary: Say what a one-time link is for, without using it
      description: A link that is used, expired or unknown is a 404.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [secret]
              additionalProperties: false
              properties:
                secret: {type: string, description: The fragment of the link's URL.}
      responses:
        '200':
          description: The link still works.
          content:
            application/json:
              schema:
                type: object
                required: [purpose]
                properties:
                  purpose: {type: string, enum: [setup, password]}
                  email: {type: string, description: Of the account whose password it sets.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/auth/redeem:
    post:
      operationId: redeemLink
      tags: [accounts]
      summary: Use a one-time link, and sign in
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [secret, password]
              additionalProperties: false
              properties:
                secret: {type: string}
                password: {$ref: '#/components/schemas/NewPassword'}
                email: {type: string, description: A setup link needs it. A password link ignores it.}
                name: {type: string, maxLength: 200}
      responses:
        '200': {$ref: '#/components/responses/SignIn'}
        default: {$ref: '#/components/responses/Problem'}

  /api/v2/accounts:
    get:
      operationId: listAccounts
      tags: [accounts]
      summary: List accounts (admin)
      responses:
        '200':
          description: All of them, oldest first.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createAccount
      tags: [accounts]
      summary: Create an account, with the link that invites its owner (admin)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              additionalProperties: false
              properties:
                email: {type: string, maxLength: 254}
                name: {type: string, maxLength: 200, description: By default the email up to its @.}
                server_admin: {type: boolean}
      responses:
        '201':
          description: The account, which has no password yet.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Account'
                  - type: object
                    required: [link]
                    properties: {link: {$ref: '#/components/schemas/OneTimeLink'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/accounts/{id}:
    parameters: [{$ref: '#/components/parameters/numericId'}]
    patch:
      operationId: changeAccount
      tags: [accounts]
      summary: Change an account (admin)
      description: Demoting the last server admin is a 409.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, maxLength: 200}
                server_admin: {type: boolean}
                expected: {$ref: '#/components/schemas/Expected'}
      responses:
        '200':
          description: The account.
          content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteAccount
      tags: [accounts]
      summary: Remove an account (admin)
      description: Removing the last server admin is a 409.
      responses:
        '204': {description: 'It is gone, with its sign-ins, roles and private views.'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/accounts/{id}/password-link:
    parameters: [{$ref: '#/components/parameters/numericId'}]
    post:
      operationId: issuePasswordLink
      tags: [accounts]
      summary: Get a link that sets an account's password (admin)
      responses:
        '201':
          description: The link. The account's earlier one no longer works.
          content: {application/json: {schema: {$ref: '#/components/schemas/OneTimeLink'}}}
        default: {$ref: '#/components/responses/Problem'}

  /api/v2/projects/{project}/members:
    parameters: [{$ref: '#/components/parameters/project'}]
    get:
      operationId: listMembers
      tags: [accounts]
      summary: List a project's members (its admins, but no manage token)
      responses:
        '200':
          description: By email. A server admin is listed only if given a role.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Member'}}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putMember
      tags: [accounts]
      summary: Give an existing account a role, or change it
      description: Only the role can be expected. It is null for an account that has none.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, role]
              additionalProperties: false
              properties:
                email: {type: string}
                role: {$ref: '#/components/schemas/ProjectRole'}
                expected: {$ref: '#/components/schemas/Expected'}
      responses:
        '200':
          description: The member.
          content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/members/{account}:
    parameters:
      - $ref: '#/components/parameters/project'
      - {name: account, in: path, required: true, schema: {$ref: '#/components/schemas/NumericId'}}
    delete:
      operationId: removeMember
      tags: [accounts]
      summary: Take an account's role away
      responses:
        '204': {description: It holds from the next request.}
        default: {$ref: '#/components/responses/Problem'}

  /api/v2/projects/{project}:
    patch:
      operationId: renameProject
      tags: [projects]
      summary: Rename a project (manage)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              additionalProperties: false
              properties:
                name: {type: string, maxLength: 200}
                expected: {$ref: '#/components/schemas/Expected'}
      responses:
        '200': {$ref: '#/components/responses/Project'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v2/projects/{project}/rotate-key:
    parameters: [{$ref: '#/components/parameters/project'}]
    post:
      operationId: rotateKey
      tags: [projects]
      summary: Replace one of a project's keys (manage)
      description: The former key is refused at once.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [key]
              additionalProperties: false
              properties:
                key: {type: string, enum: [key, server_key]}
      responses:
        '200': {$ref: '#/components/responses/Project'}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    cookie:
      type: apiKey
      in: cookie
      name: stackroll
      description: >-
        Set by signing in. If the server's URL has a port, the name ends in _PORT. Every request but
        GET and HEAD also needs the header X-CSRF-Token.
  parameters:
    numericId: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/NumericId'}}
  responses:
    SignIn:
      description: Who is signed in.
      content: {application/json: {schema: {$ref: '#/components/schemas/SignIn'}}}
  schemas:
    ProjectRole: {type: string, enum: [viewer, member, admin]}
    NewPassword: {type: string, minLength: 10, maxLength: 200}
    Project:
      description: A viewer or read token is shown no key, server_key or dsn, and a member no server_key.
      required: [role]
      properties:
        role: {$ref: '#/components/schemas/ProjectRole'}
    Account:
      type: object
      required: [id, email, name, server_admin, has_password, created_utc]
      properties:
        id: {$ref: '#/components/schemas/NumericId'}
        email: {type: string, description: In lower case.}
        name: {type: string}
        server_admin: {type: boolean}
        has_password: {type: boolean, description: False until the invitation is taken up.}
        created_utc: {$ref: '#/components/schemas/Time'}
    Member:
      type: object
      required: [account_id, email, name, role]
      properties:
        account_id: {$ref: '#/components/schemas/NumericId'}
        email: {type: string}
        name: {type: string}
        role: {$ref: '#/components/schemas/ProjectRole'}
    SignIn:
      type: object
      required: [setup_needed]
      properties:
        account: {$ref: '#/components/schemas/Account'}
        csrf_token: {type: string, description: For the header X-CSRF-Token. It comes with the account.}
        setup_needed: {type: boolean, description: Whether the server has no account yet.}
    OneTimeLink:
      type: object
      required: [url, expires_utc]
      properties:
        url: {type: string, description: 'The server''s URL, /welcome#, and the secret.'}
        expires_utc: {$ref: '#/components/schemas/Time'}

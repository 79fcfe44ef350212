-- docs/accounts.md explains these. Secrets are stored as their SHA-256.

CREATE TABLE accounts (
  id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  email         text NOT NULL UNIQUE, -- in lower case
  name          text NOT NULL,
  server_admin  boolean NOT NULL,
  password_hash text,  -- bcrypt; null until the invitation is taken up
  last_sender   bytea, -- a hash of the address that last signed in
  created_at    timestamptz NOT NULL
);

CREATE TABLE members (
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  account_id bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
  role       text NOT NULL CHECK (role IN ('viewer', 'member', 'admin')),
  PRIMARY KEY (account_id, project_id)
);
CREATE INDEX members_of_project ON members (project_id);

CREATE TABLE sign_ins (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  secret_hash bytea NOT NULL UNIQUE,
  account_id  bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
  expires_at  timestamptz NOT NULL
);
CREATE INDEX sign_ins_of_account ON sign_ins (account_id);

CREATE TABLE one_time_links (
  secret_hash bytea PRIMARY KEY,
  account_id  bigint UNIQUE REFERENCES accounts ON DELETE CASCADE, -- null creates the first account
  expires_at  timestamptz NOT NULL
);

-- A row is a password that was wrong, or is being checked. It lives for minutes.
CREATE TABLE sign_in_attempts (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  email_hash  bytea NOT NULL,
  sender_hash bytea NOT NULL,
  expires_at  timestamptz NOT NULL
);

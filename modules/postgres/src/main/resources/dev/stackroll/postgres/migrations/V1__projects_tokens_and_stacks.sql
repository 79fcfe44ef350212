CREATE TABLE projects (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name       text NOT NULL,
  time_zone  text NOT NULL,
  key        text NOT NULL UNIQUE,
  server_key text NOT NULL UNIQUE,
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE tokens (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name        text NOT NULL,
  secret_hash bytea NOT NULL UNIQUE,
  role        text NOT NULL CHECK (role IN ('admin', 'manage', 'read')),
  project_ids bigint[] NOT NULL,
  created_at  timestamptz NOT NULL,
  revoked_at  timestamptz
);

-- Releases that are not SemVer are ordered by their sighting.
CREATE TABLE releases (
  project_id bigint NOT NULL,
  name       text NOT NULL,
  sighting   bigint NOT NULL,
  PRIMARY KEY (project_id, name)
);
CREATE SEQUENCE release_sightings OWNED BY releases.sighting;

-- A row is opened with its first event's journal entry, and outlives its deletion as a tombstone.
CREATE TABLE stacks (
  id               text COLLATE "C" PRIMARY KEY,
  project_id       bigint NOT NULL,
  signature_hash   text COLLATE "C" NOT NULL,
  generation       integer NOT NULL,
  signature        text[] NOT NULL, -- name, value, name, value, ...
  type             text NOT NULL,
  title            text NOT NULL,

  status           text NOT NULL
    CHECK (status IN ('open', 'fixed', 'regressed', 'snoozed', 'ignored', 'discarded')),
  fixed_at         timestamptz,
  fixed_in_release text,
  snoozed_until    timestamptz,
  critical         boolean NOT NULL DEFAULT false,
  links            text[] NOT NULL DEFAULT '{}',

  -- Only the writer that owns the stack changes these.
  total            bigint NOT NULL DEFAULT 0,
  first_occurrence timestamptz NOT NULL,
  last_occurrence  timestamptz NOT NULL,
  first_release    text,
  first_release_at timestamptz,
  last_release     text,
  last_release_at  timestamptz,
  tags             text[] NOT NULL DEFAULT '{}',

  created_at       timestamptz NOT NULL,
  updated_at       timestamptz NOT NULL,
  deleted          boolean NOT NULL DEFAULT false,
  -- Every change raises the version and sets dirty, which the copier clears.
  version          bigint NOT NULL DEFAULT 0,
  dirty            boolean NOT NULL DEFAULT false,
  -- Set while a deleted stack may still have indexed events.
  purge_due        boolean NOT NULL DEFAULT false,

  UNIQUE (project_id, signature_hash, generation)
);
CREATE INDEX stacks_dirty ON stacks (id) WHERE dirty;
CREATE INDEX stacks_purge_due ON stacks (id) WHERE purge_due;
CREATE INDEX stacks_snoozed ON stacks (snoozed_until) WHERE status = 'snoozed';

-- An hour's bucket is its start. A day's is the date in the project's zone, written as UTC midnight.
CREATE TABLE stack_rollups (
  stack_id         text COLLATE "C" NOT NULL,
  granularity      text COLLATE "C" NOT NULL CHECK (granularity IN ('hour', 'day')),
  bucket           timestamptz NOT NULL,
  total            bigint NOT NULL,
  first_occurrence timestamptz NOT NULL,
  last_occurrence  timestamptz NOT NULL,
  PRIMARY KEY (stack_id, granularity, bucket)
) WITH (fillfactor = 80);

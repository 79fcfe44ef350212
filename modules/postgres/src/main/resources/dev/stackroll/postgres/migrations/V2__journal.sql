-- docs/storage-format.md explains these tables and their encodings.

-- The accepting end of each lane. A worker raises the epoch when it takes the lane over.
CREATE TABLE lanes (
  lane           integer PRIMARY KEY,
  epoch          bigint NOT NULL DEFAULT 0,
  head           bigint NOT NULL DEFAULT 0,
  appended_bytes bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 20);
INSERT INTO lanes (lane) SELECT generate_series(0, 63);

-- The flushing end. It is a table of its own so that accepting never waits for a flush's locks.
CREATE TABLE lane_cuts (
  lane          integer PRIMARY KEY,
  epoch         bigint NOT NULL DEFAULT 0,
  cut           bigint NOT NULL DEFAULT 0,
  checkpoint    bigint NOT NULL DEFAULT 0,
  trimmed_bytes bigint NOT NULL DEFAULT 0,
  CHECK (checkpoint <= cut)
) WITH (fillfactor = 20);
INSERT INTO lane_cuts (lane) SELECT generate_series(0, 63);

-- A row holds the records of consecutive positions. They arrive compressed, and live for seconds.
CREATE TABLE journal (
  first_position bigint NOT NULL,
  accepted_at    timestamptz NOT NULL,
  lane           integer NOT NULL,
  record_count   integer NOT NULL,
  format         integer NOT NULL,
  raw_bytes      integer NOT NULL,
  records        bytea NOT NULL,
  PRIMARY KEY (lane, first_position)
) WITH (
  toast_tuple_target = 8160,
  -- Shrinking the file takes a lock that would stall posts; the space is reused instead.
  vacuum_truncate = false,
  toast.vacuum_truncate = false
);
ALTER TABLE journal ALTER records SET STORAGE EXTERNAL;

-- Element n + 1 of reached is the last cut of lane n that the partition's rows include.
CREATE TABLE partitions (
  id      integer PRIMARY KEY,
  reached bigint[] NOT NULL
) WITH (fillfactor = 40);
INSERT INTO partitions SELECT generate_series(0, 63), array_fill(0::bigint, ARRAY[64]);

-- Hashes of recent event ids and idempotency keys. Only a key has a body_hash.
CREATE TABLE claims (
  id         uuid PRIMARY KEY,
  expires_at timestamptz NOT NULL,
  body_hash  uuid
);
CREATE INDEX claims_expiry ON claims (expires_at);

CREATE TABLE dead_letters (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  event_id   text COLLATE "C" NOT NULL UNIQUE,
  project_id bigint NOT NULL,
  failed_at  timestamptz NOT NULL,
  reason     text NOT NULL,
  format     integer NOT NULL,
  record     bytea NOT NULL
);

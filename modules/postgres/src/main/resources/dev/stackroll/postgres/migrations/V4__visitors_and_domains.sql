-- docs/storage-format.md explains these tables, and how visitors are hashed.

-- One row. With another secret, every visitor would be a new one.
CREATE TABLE visitor_secret (
  id     integer PRIMARY KEY CHECK (id = 1),
  secret bytea NOT NULL CHECK (length(secret) >= 16)
);
-- Without an extension, random UUIDs are the only strong source. Three hold 366 random bits.
INSERT INTO visitor_secret
SELECT 1, sha256(string_agg(uuid_send(gen_random_uuid()), '')) FROM generate_series(1, 3);

-- One for each UTC day. Once it is gone, nothing ties that day's anonymous visitors to anybody.
CREATE TABLE visitor_salts (
  day        date PRIMARY KEY,
  salt       bytea NOT NULL,
  expires_at timestamptz NOT NULL
);

-- DELETE would leave the bytes in the table's file, which is too small ever to be vacuumed.
-- A backup holds the table for long, and posts must not queue behind the wait for it.
CREATE FUNCTION forget_visitor_salts(due timestamptz) RETURNS void LANGUAGE plpgsql
SET lock_timeout = '500ms' AS $$
DECLARE
  kept visitor_salts[];
BEGIN
  IF EXISTS (SELECT FROM visitor_salts WHERE expires_at <= due) THEN
    LOCK TABLE visitor_salts;
    kept := ARRAY(SELECT salts FROM visitor_salts AS salts WHERE expires_at > due);
    TRUNCATE visitor_salts;
    INSERT INTO visitor_salts SELECT * FROM unnest(kept);
  END IF;
END $$;

-- Plausible's clients name a domain in place of a key.
CREATE TABLE project_domains (
  domain     text COLLATE "C" PRIMARY KEY,
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE
);
CREATE INDEX project_domains_project ON project_domains (project_id);

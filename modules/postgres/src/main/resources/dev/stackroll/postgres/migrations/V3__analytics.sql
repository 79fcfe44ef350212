-- docs/storage-format.md explains these tables and their encodings.

ALTER TABLE projects
  ADD rules_version integer NOT NULL DEFAULT 1,
  -- Once set, the time zone is fixed, because day rows follow it.
  ADD has_events    boolean NOT NULL DEFAULT false,
  -- Set until the last of the project's data is gone.
  ADD deleted       boolean NOT NULL DEFAULT false;

-- A version never changes. Each journal record names the one that it was accepted under.
CREATE TABLE analytics_rules (
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  version    integer NOT NULL,
  rules      text NOT NULL,
  PRIMARY KEY (project_id, version)
);

CREATE TABLE project_settings (
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  section    text COLLATE "C" NOT NULL,
  version    integer NOT NULL,
  settings   text NOT NULL,
  PRIMARY KEY (project_id, section)
);

-- Each visitor's session, as it stood at the checkpoint of the visitor's lane.
CREATE TABLE sessions (
  project_id bigint NOT NULL,
  visitor    bigint NOT NULL,
  expires_at timestamptz NOT NULL,
  snapshot   bytea NOT NULL,
  PRIMARY KEY (project_id, visitor)
);
CREATE INDEX sessions_expiry ON sessions (expires_at);

-- The hit is the document's analytics part, which holds the session that the event met.
ALTER TABLE dead_letters
  ADD visitor bigint NOT NULL DEFAULT 0,
  ADD hit     bytea;

-- Holds no rows. Every table of analytics rows is made like it.
CREATE TABLE rollup_template (
  bucket            timestamptz NOT NULL,
  key               uuid NOT NULL,
  visitors          bigint NOT NULL, -- what the sketch counts
  events            bigint NOT NULL,
  sessions          bigint NOT NULL,
  bounces           bigint NOT NULL,
  duration_millis   bigint NOT NULL,
  session_pageviews bigint NOT NULL,
  entrances         bigint NOT NULL,
  exits             bigint NOT NULL,
  definition        integer NOT NULL,
  width             integer NOT NULL, -- the number of the definition's dimensions
  event             text COLLATE "C" NOT NULL,
  value1            text COLLATE "C",
  value2            text COLLATE "C",
  value3            text COLLATE "C",
  value4            text COLLATE "C",
  sketch            bytea,
  aggregates        bytea,
  PRIMARY KEY (definition, event, bucket, key)
);
-- A sketch is hashes, which do not compress.
ALTER TABLE rollup_template ALTER sketch SET STORAGE EXTERNAL;

-- The rollup indexes. Only joint definitions have entries, and a prefix keeps each one short.
CREATE INDEX ON rollup_template (definition, event, left(value1, 64), bucket) WHERE width > 1;
CREATE INDEX ON rollup_template (definition, event, left(value2, 64), bucket) WHERE width > 1;
CREATE INDEX ON rollup_template (definition, event, left(value3, 64), bucket) WHERE width > 2;
CREATE INDEX ON rollup_template (definition, event, left(value4, 64), bucket) WHERE width > 3;

CREATE FUNCTION open_rollup_tiers(project bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  tier text;
BEGIN
  FOREACH tier IN ARRAY ARRAY['minute', 'hour', 'day', 'month'] LOOP
    EXECUTE format('CREATE TABLE %I (LIKE rollup_template) PARTITION BY RANGE (bucket)',
                   'rollups_' || project || '_' || tier);
  END LOOP;
END $$;

-- Attaching, unlike CREATE TABLE ... PARTITION OF, blocks neither readers nor writers.
CREATE FUNCTION open_rollup_slice(parent text, slice text, first_date date, end_date date)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF to_regclass(slice) IS NOT NULL THEN
    RETURN;
  END IF;
  EXECUTE format('LOCK TABLE ONLY %I IN SHARE UPDATE EXCLUSIVE MODE', parent);
  IF to_regclass(slice) IS NULL THEN
    EXECUTE format('CREATE TABLE %I (LIKE rollup_template INCLUDING ALL) WITH (fillfactor = 85)',
                   slice);
    EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%s) TO (%L)', parent, slice,
                   coalesce(quote_literal(first_date::timestamp AT TIME ZONE 'UTC'), 'MINVALUE'),
                   end_date::timestamp AT TIME ZONE 'UTC');
  END IF;
END $$;

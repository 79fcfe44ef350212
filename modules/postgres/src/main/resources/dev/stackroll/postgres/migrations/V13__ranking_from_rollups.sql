-- docs/storage-format.md explains these tables.

-- A sketch is random bytes, so trying to compress it only costs time.
ALTER TABLE stack_rollups ADD users bytea, ALTER users SET STORAGE EXTERNAL;

CREATE TABLE project_users (
  project_id  bigint NOT NULL,
  granularity text COLLATE "C" NOT NULL CHECK (granularity IN ('hour', 'day')),
  bucket      timestamptz NOT NULL,
  events      bigint NOT NULL,
  users       bytea,
  PRIMARY KEY (project_id, granularity, bucket)
);
ALTER TABLE project_users ALTER users SET STORAGE EXTERNAL;

-- The rows of stack_rollups that the index has not caught up with. Every ranking looks here, so it
-- is a small table that is cheap to vacuum, and not a flag in a large one.
CREATE TABLE uncopied_rollups (
  project_id  bigint NOT NULL,
  granularity text COLLATE "C" NOT NULL,
  bucket      timestamptz NOT NULL,
  stack_id    text COLLATE "C" NOT NULL,
  PRIMARY KEY (project_id, granularity, bucket, stack_id)
);

-- Times in which the rows count events that the index lacks, or the other way round.
CREATE TABLE rollup_gaps (
  project_id bigint NOT NULL,
  users_only boolean NOT NULL,
  until      timestamptz NOT NULL,
  since      timestamptz NOT NULL,
  PRIMARY KEY (project_id, users_only, until, since)
);

ALTER TABLE analytics_rules ADD row_retention text GENERATED ALWAYS AS (
  (rules::json #>> '{retention,hours}') || (rules::json #>> '{retention,days}')) STORED;

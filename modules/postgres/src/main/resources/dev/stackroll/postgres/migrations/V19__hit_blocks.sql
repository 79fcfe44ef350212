-- The analytics rows of all projects, packed. docs/internals/storage-format.md has the encodings.
-- The server moves the rows of the former tables here when it starts, in many small transactions.
CREATE TABLE hit_blocks (
  project_id   bigint NOT NULL,
  start        bigint NOT NULL,
  first_minute bigint NOT NULL,
  last_minute  bigint NOT NULL,
  definition   integer NOT NULL,
  partition    integer NOT NULL,
  tier         text COLLATE "C" NOT NULL,
  event        text COLLATE "C" NOT NULL,
  text_bits    bytea NOT NULL,
  sums         bytea NOT NULL,
  details      bytea,
  PRIMARY KEY (project_id, definition, tier, event, partition, start)
) WITH (
  fillfactor = 85,
  -- A block stays in its page unless it holds a large sketch.
  toast_tuple_target = 8160,
  -- The same few blocks are rewritten by every flush, however large the table has grown.
  autovacuum_vacuum_scale_factor = 0.02,
  toast.autovacuum_vacuum_scale_factor = 0.02
);
-- Details are mostly hashes, which do not compress.
ALTER TABLE hit_blocks ALTER details SET STORAGE EXTERNAL;

DROP FUNCTION open_rollup_tiers, open_rollup_slice, drop_rollup_table;
DROP TABLE rollup_template;

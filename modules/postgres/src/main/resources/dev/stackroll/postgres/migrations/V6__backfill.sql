-- docs/storage-format.md explains these tables.

-- A definition whose history is being rebuilt. The row goes when its coverage is published.
CREATE TABLE backfills (
  project_id   bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  definition   integer NOT NULL,
  started_at   timestamptz NOT NULL,
  -- From here on, raw events of each kind were complete at the start.
  tracked_from timestamptz NOT NULL,
  stacked_from timestamptz NOT NULL,
  -- Null until every event accepted before the definition is searchable.
  events_total bigint,
  events_done  bigint NOT NULL DEFAULT 0,
  -- The last event that is counted.
  after_date   timestamptz,
  after_id     text,
  -- A step commits only if this is as it was when the step began.
  revision     bigint NOT NULL DEFAULT 0,
  failure      text,
  PRIMARY KEY (project_id, definition)
);

-- A definition whose rows are still to be deleted.
CREATE TABLE dropped_definitions (
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  definition integer NOT NULL,
  -- Set once the journal holds no event that could still add a row.
  flushed    boolean NOT NULL DEFAULT false,
  PRIMARY KEY (project_id, definition)
);

-- How far the stored events have been rewritten for each format of the indices. A format without a
-- row has not been started.
CREATE TABLE index_rewrites (
  format integer PRIMARY KEY,
  finished boolean NOT NULL DEFAULT false,
  -- These name the last event that was dealt with. The date is in epoch milliseconds.
  last_date bigint,
  last_id text,
  CHECK (finished OR (last_date IS NOT NULL AND last_id IS NOT NULL))
);

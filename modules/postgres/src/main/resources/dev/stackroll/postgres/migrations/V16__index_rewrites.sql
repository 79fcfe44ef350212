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

-- The lookup index now holds releases in lower case, and also without the zeros that pad them. The
-- copier writes again the stacks for which that makes a difference.
UPDATE stacks SET version = version + 1, dirty = true
WHERE version > 0
  AND concat_ws('.', first_release, last_release, fixed_in_release) ~ '[^ -@[-~]|(^|\.)0[0-9]';

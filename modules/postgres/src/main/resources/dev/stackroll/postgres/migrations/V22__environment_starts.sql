-- docs/internals/storage-format.md explains these columns.

ALTER TABLE stacks
  ADD environment_starts text DEFAULT '[]',
  ADD environment_starts_due boolean NOT NULL DEFAULT false;

-- A stack with version 0 has all of its events in the journal, from which the writers count them.
UPDATE stacks SET environment_starts_due = true WHERE version > 0 AND NOT deleted;
CREATE INDEX stacks_environment_starts_due ON stacks (id) WHERE environment_starts_due;

-- docs/internals/storage-format.md explains these tables.

-- A definition that the server added unasked. The project's rules hold its dimensions and events.
CREATE TABLE automatic_rollups (
  project_id     bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  definition     integer NOT NULL,
  -- The budget counts this much for it until its history is built.
  expected_bytes bigint NOT NULL,
  used_at        timestamptz NOT NULL,
  PRIMARY KEY (project_id, definition)
);

-- A rollup of these dimensions was dropped, and the server builds none until the pause ends.
CREATE TABLE automatic_rollup_pauses (
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  dimensions text COLLATE "C" NOT NULL, -- sorted, and joined by commas
  ends_at    timestamptz NOT NULL,
  PRIMARY KEY (project_id, dimensions)
);

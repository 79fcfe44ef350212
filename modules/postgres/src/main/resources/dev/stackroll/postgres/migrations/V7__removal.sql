-- docs/retention.md explains what is removed, and when.

-- Lets a read group its projects by cutoff without parsing their rules.
ALTER TABLE analytics_rules
  ADD stacked_retention text GENERATED ALWAYS AS (rules::json #>> '{retention,stacked}') STORED;

-- What expiry and erasure find a dead letter by, since they cannot look inside its record.
ALTER TABLE dead_letters
  ADD stacked       boolean NOT NULL DEFAULT true,
  ADD occurred_at   timestamptz NOT NULL DEFAULT now(),
  ADD arrived_at    timestamptz NOT NULL DEFAULT now(),
  ADD user_identity text;
CREATE INDEX dead_letters_of_project ON dead_letters (project_id, stacked, occurred_at);

-- A slow post can name a release after its project has gone.
ALTER TABLE releases ADD FOREIGN KEY (project_id) REFERENCES projects ON DELETE CASCADE;

-- Readers and writers queue behind a waiting DROP, so it soon gives up, and answers false.
CREATE FUNCTION drop_rollup_table(name text) RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = '200ms' AS $$
BEGIN
  EXECUTE format('DROP TABLE IF EXISTS %I', name);
  RETURN true;
EXCEPTION WHEN lock_not_available THEN
  RETURN false;
END $$;

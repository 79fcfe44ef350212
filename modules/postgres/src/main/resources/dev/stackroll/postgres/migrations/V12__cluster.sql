-- docs/scaling.md explains leases, seats and terms.

-- One row. The term rises whenever lanes and partitions must be dealt anew, and changes whenever
-- something that nodes cache has changed.
CREATE TABLE cluster (
  id      uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  term    bigint NOT NULL DEFAULT 0,
  changes bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 10);
INSERT INTO cluster DEFAULT VALUES;

-- The lease of each running node. A server on its own has none.
CREATE TABLE nodes (
  seat             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id               text NOT NULL UNIQUE,
  bus_host         text NOT NULL,
  bus_port         integer NOT NULL,
  queries          boolean NOT NULL,
  workers          integer NOT NULL,
  writers          integer NOT NULL,
  version          text NOT NULL,
  indices          text NOT NULL,
  admin_token_hash text NOT NULL,
  expires_at       timestamptz NOT NULL
) WITH (fillfactor = 10);

CREATE FUNCTION start_term() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE cluster SET term = term + 1;
  RETURN NULL;
END $$;
CREATE TRIGGER joined AFTER INSERT ON nodes
  FOR EACH ROW WHEN (NEW.workers + NEW.writers > 0) EXECUTE FUNCTION start_term();
CREATE TRIGGER gone AFTER DELETE ON nodes
  FOR EACH ROW WHEN (OLD.workers + OLD.writers > 0) EXECUTE FUNCTION start_term();

-- The term in which each was last taken over; 0 if never in a cluster.
ALTER TABLE lanes ADD term bigint NOT NULL DEFAULT 0;
ALTER TABLE partitions ADD term bigint NOT NULL DEFAULT 0;

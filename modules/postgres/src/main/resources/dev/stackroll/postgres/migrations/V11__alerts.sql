-- docs/alerts.md explains how a transition becomes a delivery.

-- Creations and regressions that are still to be announced. There is no foreign key, so that
-- nothing here can fail a writer's commit: a row whose stack has gone is dropped when it is taken.
CREATE TABLE stack_transitions (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  stack_id    text COLLATE "C" NOT NULL,
  kind        text NOT NULL CHECK (kind IN ('created', 'regressed')),
  release     text,
  total       bigint NOT NULL,
  happened_at timestamptz NOT NULL
);

CREATE FUNCTION record_stack_transition() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO stack_transitions (stack_id, kind, release, total, happened_at)
  VALUES (NEW.id, TG_ARGV[0],
          CASE TG_ARGV[0] WHEN 'created' THEN NEW.first_release ELSE NEW.last_release END,
          NEW.total, NEW.updated_at);
  RETURN NULL;
END $$;

CREATE TRIGGER stack_created AFTER UPDATE OF total ON stacks FOR EACH ROW
  WHEN (OLD.total = 0 AND NEW.total > 0)
  EXECUTE FUNCTION record_stack_transition('created');
CREATE TRIGGER stack_regressed AFTER UPDATE OF total ON stacks FOR EACH ROW
  WHEN (OLD.status <> 'regressed' AND NEW.status = 'regressed')
  EXECUTE FUNCTION record_stack_transition('regressed');

-- Whoever changes both a webhook and its deliveries locks the webhook first.
CREATE TABLE webhooks (
  id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  project_id    bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  name          text NOT NULL,
  url           text NOT NULL,
  format        text NOT NULL CHECK (format IN ('json', 'slack')),
  events        text[] NOT NULL,
  enabled       boolean NOT NULL,
  max_per_hour  integer NOT NULL,
  base_url      text NOT NULL, -- by which it was saved, for links where no public URL is set
  secret        text NOT NULL, -- not a hash, since signing needs it
  created_at    timestamptz NOT NULL,

  held_back     bigint NOT NULL DEFAULT 0, -- throttled alerts that no message has told of yet
  claimed_until timestamptz,               -- while one of its deliveries is being sent
  paused_until  timestamptz                -- by the target's Retry-After
);
CREATE INDEX webhooks_of_project ON webhooks (project_id);

-- The pending rows are the outbox, and all of them are the log.
CREATE TABLE webhook_deliveries (
  id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  webhook_id      bigint NOT NULL REFERENCES webhooks ON DELETE CASCADE,
  message_id      uuid NOT NULL DEFAULT gen_random_uuid(),
  event           text NOT NULL CHECK (event IN ('stack_created', 'stack_regressed', 'test')),
  stack_id        text,
  title           text NOT NULL,
  type            text,
  release         text,
  total           bigint NOT NULL DEFAULT 0,
  happened_at     timestamptz NOT NULL,
  held_back       bigint NOT NULL DEFAULT 0,

  state           text NOT NULL CHECK (state IN ('pending', 'delivered', 'failed', 'throttled')),
  attempts        integer NOT NULL DEFAULT 0,
  response_status integer,
  error           text,
  created_at      timestamptz NOT NULL,
  next_attempt_at timestamptz,
  CHECK ((state = 'pending') = (next_attempt_at IS NOT NULL))
);
CREATE INDEX webhook_deliveries_log ON webhook_deliveries (webhook_id, id);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (next_attempt_at) WHERE state = 'pending';
CREATE INDEX webhook_deliveries_age ON webhook_deliveries (created_at);

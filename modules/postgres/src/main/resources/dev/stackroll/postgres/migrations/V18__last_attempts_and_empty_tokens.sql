-- How the last attempt at a webhook's present URL went. The log cannot tell, since it is in the
-- order of the alerts and not of their retries, and it names no URL.
ALTER TABLE webhooks
  ADD COLUMN last_attempt_at timestamptz,
  ADD COLUMN last_error text;

UPDATE webhooks SET (last_attempt_at, last_error) = (
  SELECT created_at, error FROM webhook_deliveries
  WHERE webhook_id = webhooks.id AND attempts > 0 AND (state = 'delivered' OR error IS NOT NULL)
  ORDER BY id DESC LIMIT 1);

-- A token goes with the last of its projects.
DELETE FROM tokens WHERE role <> 'admin' AND project_ids = '{}';

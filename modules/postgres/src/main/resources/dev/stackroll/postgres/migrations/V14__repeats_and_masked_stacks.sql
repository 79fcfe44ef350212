-- docs/storage-format.md explains these columns.

-- Set in the claim of an event's id, since a row of a file repeats only an event of the same date.
ALTER TABLE claims ADD event_millis bigint;

-- A stack that was stored with an address or a secret in its signature also answers to the hash of
-- the masked signature.
ALTER TABLE stacks ADD masked_signature_hash text COLLATE "C";
CREATE UNIQUE INDEX stacks_by_masked_signature ON stacks (masked_signature_hash, project_id)
  WHERE masked_signature_hash IS NOT NULL;

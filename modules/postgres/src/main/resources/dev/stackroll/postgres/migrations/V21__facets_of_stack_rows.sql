-- docs/internals/storage-format.md explains these columns.

ALTER TABLE stack_rollups
  ADD facet_ids bigint[],
  ADD facet_users bytea[],
  ALTER facet_users SET STORAGE EXTERNAL;

ALTER TABLE rollup_gaps RENAME users_only TO affects;
ALTER TABLE rollup_gaps
  ALTER affects TYPE text COLLATE "C"
    USING CASE WHEN affects THEN 'project_users' ELSE 'every_figure' END,
  ADD CHECK (affects IN ('every_figure', 'project_users', 'hour_facets', 'day_facets'));

-- The copier divides each row into facets as it copies it, so every row is copied once more.
INSERT INTO uncopied_rollups (project_id, granularity, bucket, stack_id)
SELECT project_id, granularity, bucket, stack_id
FROM stack_rollups JOIN stacks ON id = stack_id
ORDER BY 1, 2, 3, 4
ON CONFLICT DO NOTHING;

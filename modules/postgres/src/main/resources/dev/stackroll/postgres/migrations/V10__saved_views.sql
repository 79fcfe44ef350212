CREATE TABLE saved_views (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  account_id bigint REFERENCES accounts ON DELETE CASCADE, -- null if the view is shared
  name       text NOT NULL,
  page       text NOT NULL,
  query      text NOT NULL
);
CREATE INDEX saved_views_of_project ON saved_views (project_id, account_id);

CREATE FUNCTION add_first_views(project bigint) RETURNS void LANGUAGE sql AS $$
  INSERT INTO saved_views (project_id, name, page, query) VALUES
    (project, 'Most frequent', 'stacks', 'sort=-total&filter=hidden:false'),
    (project, 'Most users', 'stacks', 'sort=-users&filter=hidden:false'),
    (project, 'New', 'stacks', 'sort=-first_occurrence&filter=hidden:false+first_occurrence:>=now-7d'),
    (project, 'Recent', 'stacks', 'sort=-last_occurrence&filter=hidden:false')
$$;

SELECT add_first_views(id) FROM projects WHERE NOT deleted ORDER BY id;

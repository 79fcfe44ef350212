-- A goal is only a question that reports ask, so it applies to all history.
CREATE TABLE goals (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
  name       text NOT NULL,
  event      text NOT NULL,
  page       text, -- a path, in which * is any text
  value      text, -- the name of the numeric value to add up
  UNIQUE (project_id, name)
);

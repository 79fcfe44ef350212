/* Errors are sorted by day and stack, much as Sentry sorts them. */
CREATE TABLE errors (
  date DateTime64(3, 'UTC') CODEC(Delta, LZ4), stack UInt64,
  environment LowCardinality(String), level LowCardinality(String), release LowCardinality(String),
  user String, user_hash UInt64, tags Array(LowCardinality(String)),
  data Map(LowCardinality(String), String), message String)
ENGINE = MergeTree PARTITION BY toYYYYMM(date) ORDER BY (toDate(date), stack, date);

CREATE TABLE stacks (stack UInt64, title String, hidden Bool) ENGINE = MergeTree ORDER BY stack;

CREATE VIEW posted_errors AS
SELECT * FROM file('$FOLDER/errors.tsv', TSV, 'millis Int64, title String, hidden Bool,
  environment String, level String, release String, user String, tags String, plan String, message String');

INSERT INTO errors
SELECT fromUnixTimestamp64Milli(millis), cityHash64(title), environment, level, release,
  user, if(user = '', 0, cityHash64(user)), splitByChar(',', tags), map('plan', plan), message
FROM posted_errors;

INSERT INTO stacks SELECT DISTINCT cityHash64(title), title, hidden FROM posted_errors;

/* Hits are sorted by their name first, so that a question about a rare event reads little. */
CREATE TABLE hits (
  date DateTime64(3, 'Europe/Berlin') CODEC(Delta, LZ4), name LowCardinality(String),
  visitor UInt64, session UInt64, stack LowCardinality(String), amount Decimal64(2),
  page LowCardinality(String), source LowCardinality(String), channel LowCardinality(String),
  country LowCardinality(String), browser LowCardinality(String), os LowCardinality(String),
  device LowCardinality(String), custom Map(LowCardinality(String), String))
ENGINE = MergeTree PARTITION BY toYYYYMM(date) ORDER BY (name, toDate(date), visitor, date);

INSERT INTO hits
SELECT fromUnixTimestamp64Milli(millis), name, cityHash64(visitor), session, stack, amount,
  page, source, channel, country, browser, os, device, if(plan = '', map(), map('plan', plan))
FROM file('$FOLDER/hits.tsv', TSV, 'millis Int64, name String, visitor String, session UInt64,
  stack String, amount Decimal64(2), page String, source String, channel String, country String,
  browser String, os String, device String, plan String');

/* Like Plausible, ClickHouse gets a table of finished sessions, and need not put them together. */
CREATE TABLE sessions ENGINE = MergeTree PARTITION BY toYYYYMM(date) ORDER BY (toDate(date), visitor) AS
SELECT min(hit.date) AS date, session, visitor, source, channel, country, browser, os, device,
  toUInt8(count() = 1) AS bounce, toUInt32(dateDiff('millisecond', date, max(hit.date))) AS millis,
  toLowCardinality(argMin(page, hit.date)) AS entry_page,
  toLowCardinality(argMaxIf(page, hit.date, name = 'pageview')) AS exit_page,
  maxIf(hit.date, name = 'pageview') AS exit_date
FROM hits AS hit WHERE stack = ''
GROUP BY session, visitor, source, channel, country, browser, os, device;

OPTIMIZE TABLE errors FINAL;
OPTIMIZE TABLE hits FINAL;
OPTIMIZE TABLE sessions FINAL;

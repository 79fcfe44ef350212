# Stackroll's settings, each at its default. A key with no value is unset.
# An environment variable overrides each: http.public-url is STACKROLL_HTTP_PUBLIC_URL.
# Sizes take B, KiB, MiB or GiB. Times take ms, s or m.

# Holds the private stores, the generated admin token, the first account's link and stackroll.pid.
# Unset, it is the folder "data" of the installation.
data-dir:

# May do everything. Unset, one is generated into the file admin-token of the data folder.
admin-token:

http:
  # 0.0.0.0 listens on every address. Put a proxy with TLS in front of that.
  host: 127.0.0.1
  # 0 takes any free port.
  port: 5200
  # The base of links and DSNs, such as https://errors.example.com. Unset, it follows each request.
  public-url:
  # HTTP verticles, 1 to 64.
  instances: 2
  # Whose X-Forwarded-For is believed: addresses or CIDR blocks with commas between them, or none.
  # Unset, it is every peer on loopback or a private network.
  trusted-proxies:

places:
  # An MMDB file in the layout of GeoIP2 or DB-IP, which wins over the bundled countries.
  # Replace it by renaming, and it is read again.
  database:
  # Where a trusted proxy names the sender's place, such as CF-IPCountry. These win over the file.
  country-header:
  region-header:
  city-header:

query:
  # Query verticles, 1 to 64.
  instances: 2
  # Verticles that answer analytics queries, 1 to 64. Each may open 8 connections to PostgreSQL.
  analytics-instances: 1
  # The disk space of a project's automatic rollups, for each tracked event that it stores. 0 turns them off.
  automatic-rollup-bytes: 64

postgres:
  # postgresql://USER:PASSWORD@HOST:PORT/DATABASE[?sslmode=verify-full&sslrootcert=FILE]
  # Unset, a private server runs from the data folder.
  url:
  # Created if it is missing. It must hold nothing but Stackroll's tables.
  schema: stackroll

elasticsearch:
  # http[s]://[USER:PASSWORD@]HOST:PORT
  # Unset, a private node runs from the data folder.
  url:
  # In its encoded form. It is used in place of the URL's password.
  api-key:
  # A PEM file to trust in place of the JVM's certificates.
  ca-certificate:
  # Starts the name of every index, so that servers can share a cluster.
  index-prefix: stackroll
  # Of the private node.
  heap: 1GiB
  # Of each monthly index of raw events that is made from now on.
  shards: 1
  # Unset, there is one replica if the cluster has a node for it.
  replicas:

ingestion:
  # Verticles that journal and index events, 1 to 64. May change between starts.
  workers: 1
  # Verticles that write counters to PostgreSQL, 1 to 64. May change between starts.
  rollup-writers: 1
  # How often accepted events are made to show in reads.
  flush-interval: 2s
  # The backlog that may wait in PostgreSQL, as while Elasticsearch is down. Then posts are refused.
  max-journal-size: 4GiB
  # The changed counter rows that all workers together may hold; a full worker calls a flush.
  max-buffered-rows: 100000

cluster:
  # HOST:PORT of some nodes, with commas between them. Unset, the server runs on its own.
  # A cluster needs both stores' URLs and the admin token, the same on every node.
  members:
  roles: http,query,worker,writer
  # Where both ports listen. They have no password and no TLS: keep them on a trusted network.
  host: 127.0.0.1
  # How the other nodes reach this one. Unset, it is the host.
  public-host:
  port: 5701
  # For the event bus. 0 takes any free port.
  bus-port: 0

bridge:
  # The TCP event-bus bridge listens only if it has a port.
  port:
  host: 127.0.0.1

alerts:
  # Private addresses or CIDR blocks that webhooks may reach, with commas between them.
  allowed-networks:

limits:
  # One post, as sent and after decompression. Until you change these, a Sentry envelope may be
  # 20MiB and 200MiB.
  body-size: 10MiB
  inflated-body-size: 32MiB
  # All the bodies in memory at once, as sent. Past it, posts get a 429.
  bodies-in-flight: 64MiB
  # How long a body may take to arrive.
  upload-timeout: 60s
  # Levels of nesting in a posted body.
  json-depth: 100
  events-per-post: 100000
  # Characters, levels of nesting, and conditions in one filter.
  filter-length: 8192
  filter-depth: 32
  filter-terms: 1024
  # The raw events that Elasticsearch groups at once. An analytics query reads more in portions.
  events-per-scan: 1000000
  # For one read, at most 10m.
  query-timeout: 30s

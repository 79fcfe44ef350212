package dev.stackroll.server.settings;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.Problem;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists every setting, with its key in the file and its default as the file would spell it. */
public enum Setting {
  DATA_DIR("data-dir", null),
  ADMIN_TOKEN("admin-token", null),
  HTTP_HOST("http.host", "127.0.0.1"),
  HTTP_PORT("http.port", "5200"),
  HTTP_PUBLIC_URL("http.public-url", null),
  HTTP_INSTANCES("http.instances", "2"),
  HTTP_TRUSTED_PROXIES("http.trusted-proxies", null),
  PLACES_DATABASE("places.database", null),
  PLACES_COUNTRY_HEADER("places.country-header", null),
  PLACES_REGION_HEADER("places.region-header", null),
  PLACES_CITY_HEADER("places.city-header", null),
  QUERY_INSTANCES("query.instances", "2"),
  QUERY_ANALYTICS_INSTANCES("query.analytics-instances", "1"),
  QUERY_AUTOMATIC_ROLLUP_BYTES("query.automatic-rollup-bytes", "64"),
  POSTGRES_URL("postgres.url", null),
  POSTGRES_SCHEMA("postgres.schema", "stackroll"),
  ELASTICSEARCH_URL("elasticsearch.url", null),
  ELASTICSEARCH_API_KEY("elasticsearch.api-key", null),
  ELASTICSEARCH_CA_CERTIFICATE("elasticsearch.ca-certificate", null),
  ELASTICSEARCH_INDEX_PREFIX("elasticsearch.index-prefix", "stackroll"),
  ELASTICSEARCH_HEAP("elasticsearch.heap", "1GiB"),
  ELASTICSEARCH_SHARDS("elasticsearch.shards", "1"),
  ELASTICSEARCH_REPLICAS("elasticsearch.replicas", null),
  INGESTION_WORKERS("ingestion.workers", "1"),
  INGESTION_ROLLUP_WRITERS("ingestion.rollup-writers", "1"),
  INGESTION_FLUSH_INTERVAL("ingestion.flush-interval", "2s"),
  INGESTION_MAX_JOURNAL_SIZE("ingestion.max-journal-size", "4GiB"),
  INGESTION_MAX_BUFFERED_ROWS("ingestion.max-buffered-rows", "100000"),
  CLUSTER_MEMBERS("cluster.members", null),
  CLUSTER_ROLES("cluster.roles", "http,query,worker,writer"),
  CLUSTER_HOST("cluster.host", "127.0.0.1"),
  CLUSTER_PUBLIC_HOST("cluster.public-host", null),
  CLUSTER_PORT("cluster.port", "5701"),
  CLUSTER_BUS_PORT("cluster.bus-port", "0"),
  BRIDGE_PORT("bridge.port", null),
  BRIDGE_HOST("bridge.host", "127.0.0.1"),
  ALERTS_ALLOWED_NETWORKS("alerts.allowed-networks", null),
  LIMITS_BODY_SIZE("limits.body-size", "10MiB"),
  LIMITS_INFLATED_BODY_SIZE("limits.inflated-body-size", "32MiB"),
  LIMITS_BODIES_IN_FLIGHT("limits.bodies-in-flight", "64MiB"),
  LIMITS_UPLOAD_TIMEOUT("limits.upload-timeout", "60s"),
  LIMITS_JSON_DEPTH("limits.json-depth", "100"),
  LIMITS_EVENTS_PER_POST("limits.events-per-post", "100000"),
  LIMITS_FILTER_LENGTH("limits.filter-length", "8192"),
  LIMITS_FILTER_DEPTH("limits.filter-depth", "32"),
  LIMITS_FILTER_TERMS("limits.filter-terms", "1024"),
  LIMITS_EVENTS_PER_SCAN("limits.events-per-scan", "1000000"),
  LIMITS_QUERY_TIMEOUT("limits.query-timeout", "30s");

  private final String key;
  private final @Nullable String defaultText;

  Setting(String key, @Nullable String defaultText) {
    this.key = key;
    this.defaultText = defaultText;
  }

  static Optional<Setting> ofKey(String key) {
    return Arrays.stream(values()).filter(setting -> setting.key.equals(key)).findFirst();
  }

  String key() {
    return key;
  }

  public String variable() {
    return "STACKROLL_" + CharMatcher.anyOf(".-").replaceFrom(key, '_').toUpperCase(Locale.ROOT);
  }

  @Nullable String defaultText() {
    return defaultText;
  }

  /** The message does not repeat the value, which may be a secret or have run together with one. */
  public Problem mustBe(String expected) {
    String message = "The setting %s (%s) must be %s.".formatted(key, variable(), expected);
    return Problem.misconfigured(message);
  }
}

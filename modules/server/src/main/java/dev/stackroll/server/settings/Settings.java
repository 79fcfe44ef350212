package dev.stackroll.server.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import dev.stackroll.cluster.ClusterSettings;
import dev.stackroll.cluster.NodeRole;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.http.core.Proxies;
import dev.stackroll.ingest.IngestionSettings;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.sentry.EnvelopeLimits;
import dev.stackroll.protocol.visitors.CidrBlock;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.client.ElasticsearchSettings;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an operator can set, once it has been checked. {@link Setting} lists the keys.
 *
 * @param adminToken null to use the data folder's token
 * @param automaticRollupBytes the disk space of automatic rollups, for each tracked event
 * @param cluster null for a server that runs on its own
 * @param bridge where the TCP event-bus bridge listens; null switches it off
 * @param alertNetworks the private networks that webhooks may reach
 */
public record Settings(
    Path dataDir,
    @Nullable String adminToken,
    HttpSettings http,
    int httpInstances,
    int queryInstances,
    int analyticsInstances,
    int automaticRollupBytes,
    PostgresSection postgres,
    ElasticsearchSection elasticsearch,
    IngestionSettings ingestion,
    BodyLimits bodyLimits,
    QueryLimits queryLimits,
    @Nullable ClusterSettings cluster,
    @Nullable InetSocketAddress bridge,
    List<CidrBlock> alertNetworks) {

  private static final int MAX_VERTICLES = 64;

  private static final Set<String> EVERY_ADDRESS = Set.of("0.0.0.0", "::", "[::]");
  private static final Pattern HEADER_SAFE = Pattern.compile("\\p{Graph}+");

  /** Without a URL, a private server is started. */
  public record PostgresSection(@Nullable URI url, String schema) {
    private static final URI PLACEHOLDER_URL = URI.create("postgresql://stackroll@127.0.0.1");

    public PostgresSection {
      // This checks the values now, and not after a private store has taken its time to start.
      PostgresSettings.of(requireNonNullElse(url, PLACEHOLDER_URL), schema);
    }

    public PostgresSettings external() {
      return at(requireNonNull(url));
    }

    public PostgresSettings at(URI actualUrl) {
      return PostgresSettings.of(actualUrl, schema);
    }
  }

  /** Without a URL, a private node is started with this heap. */
  public record ElasticsearchSection(
      @Nullable URI url,
      @Nullable String apiKey,
      @Nullable String caCertificate,
      String indexPrefix,
      int heapMegabytes,
      int shards,
      @Nullable Integer replicas) {
    private static final URI PLACEHOLDER_URL = URI.create("http://127.0.0.1");

    public ElasticsearchSection {
      if (url == null && (apiKey != null || caCertificate != null)) {
        throw Setting.ELASTICSEARCH_URL.mustBe("set when there is an API key or a CA certificate");
      }
      if (url != null && caCertificate != null && !"https".equals(url.getScheme())) {
        throw Setting.ELASTICSEARCH_URL.mustBe(
            "an https URL when there is a CA certificate to verify");
      }
      if (caCertificate != null && !Files.isReadable(Path.of(caCertificate))) {
        throw Setting.ELASTICSEARCH_CA_CERTIFICATE.mustBe("a readable PEM file");
      }
      var unused =
          new ElasticsearchSettings(
              requireNonNullElse(url, PLACEHOLDER_URL), apiKey, caCertificate, indexPrefix);
    }

    public ElasticsearchSettings at(URI actualUrl) {
      return new ElasticsearchSettings(
          actualUrl, apiKey, caCertificate, indexPrefix, shards, replicas);
    }
  }

  /** Reads the defaults, overridden by the {@code STACKROLL_*} entries of the map. */
  public static Settings of(Map<String, String> environment) {
    return read(new SettingValues(Map.of(), environment));
  }

  /** Reads the file, overridden by the {@code STACKROLL_*} entries of the map. */
  public static Settings of(Path file, Map<String, String> environment) {
    return read(new SettingValues(SettingsFile.read(file), environment));
  }

  /** Reads the named file, or else the installation's file if there is one. */
  public static Settings ofFileOrDefault(@Nullable Path named, Map<String, String> environment) {
    Path file = requireNonNullElse(named, Installation.defaultSettingsFile());
    return named != null || Files.exists(file) ? of(file, environment) : of(environment);
  }

  private static Settings read(SettingValues values) {
    String dataDir = values.optionalText(Setting.DATA_DIR);
    QueryLimits queryLimits = queryLimits(values);
    return new Settings(
        (dataDir == null ? Installation.defaultDataDir() : Path.of(dataDir)).toAbsolutePath(),
        secret(values, Setting.ADMIN_TOKEN),
        http(values, queryLimits.filter()),
        values.integer(Setting.HTTP_INSTANCES, 1, MAX_VERTICLES),
        values.integer(Setting.QUERY_INSTANCES, 1, MAX_VERTICLES),
        values.integer(Setting.QUERY_ANALYTICS_INSTANCES, 1, MAX_VERTICLES),
        values.integer(Setting.QUERY_AUTOMATIC_ROLLUP_BYTES, 0, 10_000),
        new PostgresSection(
            values.optionalUrl(Setting.POSTGRES_URL), values.text(Setting.POSTGRES_SCHEMA)),
        elasticsearch(values),
        ingestion(values),
        bodyLimits(values),
        queryLimits,
        ClusterSettingsReader.read(values),
        bridge(values),
        networks(values, Setting.ALERTS_ALLOWED_NETWORKS));
  }

  private static @Nullable InetSocketAddress bridge(SettingValues values) {
    return values.isSet(Setting.BRIDGE_PORT)
        ? InetSocketAddress.createUnresolved(
            values.text(Setting.BRIDGE_HOST), values.integer(Setting.BRIDGE_PORT, 0, 65_535))
        : null;
  }

  private static List<CidrBlock> networks(SettingValues values, Setting setting) {
    String expected = "addresses or CIDR blocks, with commas between them";
    return values.list(setting).stream()
        .map(text -> CidrBlock.parse(text).orElseThrow(() -> setting.mustBe(expected)))
        .toList();
  }

  private static @Nullable String secret(SettingValues values, Setting setting) {
    String secret = values.optionalText(setting);
    if (secret != null && !HEADER_SAFE.matcher(secret).matches()) {
      throw setting.mustBe("printable ASCII with no spaces, to fit in a header");
    }
    return secret;
  }

  private static HttpSettings http(SettingValues values, FilterLimits filter) {
    int maxBodyBytes = (int) values.bytes(Setting.LIMITS_BODY_SIZE, "1KiB", "1GiB");
    long maxBytesInFlight =
        values.bytes(
            Setting.LIMITS_BODIES_IN_FLIGHT, values.text(Setting.LIMITS_BODY_SIZE), "64GiB");
    return new HttpSettings(
        values.text(Setting.HTTP_HOST),
        values.integer(Setting.HTTP_PORT, 0, 65_535),
        configuredPublicUrl(values),
        maxBodyBytes,
        envelopeLimits(values, maxBodyBytes, maxBytesInFlight),
        maxBytesInFlight,
        values.duration(Setting.LIMITS_UPLOAD_TIMEOUT, "100ms", "60m"),
        filter.maxLength(),
        proxies(values),
        placeDatabase(values));
  }

  /** A limit that the operator chose holds for every post, and so for envelopes too. */
  private static EnvelopeLimits envelopeLimits(
      SettingValues values, int maxBodyBytes, long maxBytesInFlight) {
    return new EnvelopeLimits(
        values.isChosen(Setting.LIMITS_BODY_SIZE)
            ? maxBodyBytes
            : (int) Math.min(EnvelopeLimits.PROTOCOL.maxSentBytes(), maxBytesInFlight),
        values.isChosen(Setting.LIMITS_INFLATED_BODY_SIZE)
            ? bodyLimits(values).maxInflatedBytes()
            : EnvelopeLimits.PROTOCOL.maxInflatedBytes());
  }

  private static Proxies proxies(SettingValues values) {
    var proxies =
        new Proxies(
            namedProxies(values),
            values.optionalText(Setting.PLACES_COUNTRY_HEADER),
            values.optionalText(Setting.PLACES_REGION_HEADER),
            values.optionalText(Setting.PLACES_CITY_HEADER));
    if (proxies.countryHeader() != null && proxies.named() != null && proxies.named().isEmpty()) {
      throw Setting.HTTP_TRUSTED_PROXIES.mustBe("other than none when a header tells the country");
    }
    return proxies;
  }

  private static @Nullable List<CidrBlock> namedProxies(SettingValues values) {
    Setting setting = Setting.HTTP_TRUSTED_PROXIES;
    if (!values.isSet(setting)) {
      return null;
    }
    return values.text(setting).equalsIgnoreCase("none") ? List.of() : networks(values, setting);
  }

  private static @Nullable Path placeDatabase(SettingValues values) {
    String file = values.optionalText(Setting.PLACES_DATABASE);
    return file == null ? null : Path.of(file);
  }

  private static @Nullable URI configuredPublicUrl(SettingValues values) {
    URI url = values.optionalUrl(Setting.HTTP_PUBLIC_URL);
    if (url != null && (url.getHost() == null || !url.toString().matches("https?://[^@?#]+"))) {
      throw Setting.HTTP_PUBLIC_URL.mustBe("http[s]://HOST[:PORT][/PATH]");
    }
    return url;
  }

  private static ElasticsearchSection elasticsearch(SettingValues values) {
    return new ElasticsearchSection(
        values.optionalUrl(Setting.ELASTICSEARCH_URL),
        secret(values, Setting.ELASTICSEARCH_API_KEY),
        values.optionalText(Setting.ELASTICSEARCH_CA_CERTIFICATE),
        values.text(Setting.ELASTICSEARCH_INDEX_PREFIX),
        (int) (values.bytes(Setting.ELASTICSEARCH_HEAP, "256MiB", "256GiB") >> 20),
        values.integer(Setting.ELASTICSEARCH_SHARDS, 1, 1_024),
        values.isSet(Setting.ELASTICSEARCH_REPLICAS)
            ? values.integer(Setting.ELASTICSEARCH_REPLICAS, 0, 16)
            : null);
  }

  private static IngestionSettings ingestion(SettingValues values) {
    return new IngestionSettings(
        values.integer(Setting.INGESTION_WORKERS, 1, MAX_VERTICLES),
        values.integer(Setting.INGESTION_ROLLUP_WRITERS, 1, MAX_VERTICLES),
        values.duration(Setting.INGESTION_FLUSH_INTERVAL, "10ms", "60m"),
        values.bytes(Setting.INGESTION_MAX_JOURNAL_SIZE, "1KiB", "65536GiB"),
        values.integer(Setting.INGESTION_MAX_BUFFERED_ROWS, 1, 100_000_000));
  }

  private static BodyLimits bodyLimits(SettingValues values) {
    return new BodyLimits(
        values.bytes(Setting.LIMITS_INFLATED_BODY_SIZE, "1KiB", "1GiB"),
        // The stores' own JSON readers stop at 1,000 levels, and add some of their own.
        values.integer(Setting.LIMITS_JSON_DEPTH, 1, 500),
        values.integer(Setting.LIMITS_EVENTS_PER_POST, 1, 10_000_000));
  }

  private static QueryLimits queryLimits(SettingValues values) {
    return new QueryLimits(
        new FilterLimits(
            values.integer(Setting.LIMITS_FILTER_LENGTH, 1, 1_000_000),
            values.integer(Setting.LIMITS_FILTER_DEPTH, 1, FilterLimits.DEEPEST_ALLOWED),
            values.integer(Setting.LIMITS_FILTER_TERMS, 1, 100_000)),
        values.integer(Setting.LIMITS_EVENTS_PER_SCAN, 2_000, 100_000_000),
        values.duration(Setting.LIMITS_QUERY_TIMEOUT, "1ms", "10m"));
  }

  /** Says whether this process takes requests, over HTTP and over the bridge. */
  public boolean servesHttp() {
    return has(NodeRole.HTTP);
  }

  /** Gives the URL that users are shown, for a server that has bound this port. */
  public String publicUrl(int port) {
    return requireNonNullElse(http.publicBase(), directUrl(port));
  }

  /** Gives the URL of this very process, whatever proxy or other node the public one leads to. */
  public String directUrl(int port) {
    String host = EVERY_ADDRESS.contains(http.host()) ? "localhost" : http.host();
    return "http://" + HostAndPort.fromParts(host, port);
  }

  public boolean has(NodeRole role) {
    return cluster == null || cluster.roles().contains(role);
  }

  /** Leaves out everything that can hold a secret, so that it is safe to log. */
  @Override
  public String toString() {
    return "Settings[%s, %s, %s, %s, %s]"
        .formatted(dataDir, http, ingestion, bodyLimits, queryLimits);
  }
}

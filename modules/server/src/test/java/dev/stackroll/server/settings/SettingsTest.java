package dev.stackroll.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.http.core.Proxies;
import dev.stackroll.ingest.IngestionSettings;
import dev.stackroll.model.Problem;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.sentry.EnvelopeLimits;
import dev.stackroll.search.QueryLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Path ROOT = Path.of(System.getProperty("stackroll.root"));

  @TempDir Path folder;

  @Test
  void namesAndDefaultsAreAsPromised() {
    assertThat(
            Arrays.stream(Setting.values())
                .map(each -> each.key() + " " + each.variable() + " " + each.defaultText() + "\n")
                .collect(Collectors.joining()))
        .as("Removing or changing a line breaks a promise to users. Add a new setting's line here.")
        .isEqualTo(
            """
            data-dir STACKROLL_DATA_DIR null
            admin-token STACKROLL_ADMIN_TOKEN null
            http.host STACKROLL_HTTP_HOST 127.0.0.1
            http.port STACKROLL_HTTP_PORT 5200
            http.public-url STACKROLL_HTTP_PUBLIC_URL null
            http.instances STACKROLL_HTTP_INSTANCES 2
            http.trusted-proxies STACKROLL_HTTP_TRUSTED_PROXIES null
            places.database STACKROLL_PLACES_DATABASE null
            places.country-header STACKROLL_PLACES_COUNTRY_HEADER null
            places.region-header STACKROLL_PLACES_REGION_HEADER null
            places.city-header STACKROLL_PLACES_CITY_HEADER null
            query.instances STACKROLL_QUERY_INSTANCES 2
            query.analytics-instances STACKROLL_QUERY_ANALYTICS_INSTANCES 1
            query.automatic-rollup-bytes STACKROLL_QUERY_AUTOMATIC_ROLLUP_BYTES 64
            postgres.url STACKROLL_POSTGRES_URL null
            postgres.schema STACKROLL_POSTGRES_SCHEMA stackroll
            elasticsearch.url STACKROLL_ELASTICSEARCH_URL null
            elasticsearch.api-key STACKROLL_ELASTICSEARCH_API_KEY null
            elasticsearch.ca-certificate STACKROLL_ELASTICSEARCH_CA_CERTIFICATE null
            elasticsearch.index-prefix STACKROLL_ELASTICSEARCH_INDEX_PREFIX stackroll
            elasticsearch.heap STACKROLL_ELASTICSEARCH_HEAP 1GiB
            elasticsearch.shards STACKROLL_ELASTICSEARCH_SHARDS 1
            elasticsearch.replicas STACKROLL_ELASTICSEARCH_REPLICAS null
            ingestion.workers STACKROLL_INGESTION_WORKERS 1
            ingestion.rollup-writers STACKROLL_INGESTION_ROLLUP_WRITERS 1
            ingestion.flush-interval STACKROLL_INGESTION_FLUSH_INTERVAL 2s
            ingestion.max-journal-size STACKROLL_INGESTION_MAX_JOURNAL_SIZE 4GiB
            ingestion.max-buffered-rows STACKROLL_INGESTION_MAX_BUFFERED_ROWS 100000
            cluster.members STACKROLL_CLUSTER_MEMBERS null
            cluster.roles STACKROLL_CLUSTER_ROLES http,query,worker,writer
            cluster.host STACKROLL_CLUSTER_HOST 127.0.0.1
            cluster.public-host STACKROLL_CLUSTER_PUBLIC_HOST null
            cluster.port STACKROLL_CLUSTER_PORT 5701
            cluster.bus-port STACKROLL_CLUSTER_BUS_PORT 0
            bridge.port STACKROLL_BRIDGE_PORT null
            bridge.host STACKROLL_BRIDGE_HOST 127.0.0.1
            alerts.allowed-networks STACKROLL_ALERTS_ALLOWED_NETWORKS null
            limits.body-size STACKROLL_LIMITS_BODY_SIZE 10MiB
            limits.inflated-body-size STACKROLL_LIMITS_INFLATED_BODY_SIZE 32MiB
            limits.bodies-in-flight STACKROLL_LIMITS_BODIES_IN_FLIGHT 64MiB
            limits.upload-timeout STACKROLL_LIMITS_UPLOAD_TIMEOUT 60s
            limits.json-depth STACKROLL_LIMITS_JSON_DEPTH 100
            limits.events-per-post STACKROLL_LIMITS_EVENTS_PER_POST 100000
            limits.filter-length STACKROLL_LIMITS_FILTER_LENGTH 8192
            limits.filter-depth STACKROLL_LIMITS_FILTER_DEPTH 32
            limits.filter-terms STACKROLL_LIMITS_FILTER_TERMS 1024
            limits.events-per-scan STACKROLL_LIMITS_EVENTS_PER_SCAN 1000000
            limits.query-timeout STACKROLL_LIMITS_QUERY_TIMEOUT 30s
            """);
  }

  @Test
  void theDefaultsAreThoseOfTheModules() {
    Settings settings = Settings.of(Map.of());

    assertThat(settings.dataDir()).isEqualTo(Path.of("data").toAbsolutePath());
    assertThat(settings.ingestion()).isEqualTo(IngestionSettings.DEFAULT);
    assertThat(settings.bodyLimits()).isEqualTo(BodyLimits.DEFAULT);
    assertThat(settings.queryLimits()).isEqualTo(QueryLimits.DEFAULT);
    assertThat(settings.elasticsearch().heapMegabytes()).isEqualTo(1_024);
    assertThat(settings.http())
        .isEqualTo(
            new HttpSettings(
                "127.0.0.1",
                5200,
                null,
                10_485_760,
                new EnvelopeLimits(20_971_520, 209_715_200),
                67_108_864,
                Duration.ofMinutes(1),
                8_192,
                Proxies.DEFAULT,
                null));
  }

  @Test
  void theShippedFileAndTheManualHoldEveryKeyAtItsDefault() throws IOException {
    Map<Setting, String> shipped =
        SettingsFile.read(ROOT.resolve("modules/server/src/assembly/config/stackroll.yaml"));
    String manual = Files.readString(ROOT.resolve("docs/reference/settings.md"));

    for (Setting setting : Setting.values()) {
      String fallback = setting.defaultText();
      assertThat(shipped).containsEntry(setting, Strings.nullToEmpty(fallback));
      assertThat(manual)
          .contains(
              "| `" + setting.key() + "` | " + (fallback == null ? "" : "`" + fallback + "`"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'body-size: 10MiB, inflated-body-size: 32MiB', '', 20, 200",
    "'body-size: 1MiB', '', 1, 200",
    "'body-size: 50MiB, inflated-body-size: 60MiB', '', 50, 60",
    "'bodies-in-flight: 16MiB', '', 16, 200",
    "'', 10MiB, 10, 200"
  })
  void aLimitThatTheOperatorChoseHoldsForEnvelopes(
      String limits, String variable, int sentMebibytes, long inflatedMebibytes)
      throws IOException {
    Settings settings =
        Settings.of(
            file("limits: {" + limits + "}"), Map.of("STACKROLL_LIMITS_BODY_SIZE", variable));

    assertThat(settings.http().envelopeLimits())
        .isEqualTo(new EnvelopeLimits(sentMebibytes << 20, inflatedMebibytes << 20));
  }

  @ParameterizedTest
  @CsvSource({
    "'', 8.8.8.8, 8.8.8.8",
    "none, 127.0.0.1, 10.0.0.1",
    "10.0.0.0/8, 127.0.0.1, 8.8.8.8"
  })
  void aListOfProxiesReplacesTheDefault(String list, String viaLoopback, String viaPrivate) {
    Proxies proxies = Settings.of(Map.of("STACKROLL_HTTP_TRUSTED_PROXIES", list)).http().proxies();

    assertThat(proxies.sender("127.0.0.1", List.of("8.8.8.8"))).isEqualTo(viaLoopback);
    assertThat(proxies.sender("10.0.0.1", List.of("8.8.8.8"))).isEqualTo(viaPrivate);
  }

  @Test
  void aCountryHeaderNeedsSomeProxyToBelieve() {
    var variables = new HashMap<>(Map.of("STACKROLL_PLACES_COUNTRY_HEADER", "CF-IPCountry"));
    assertThat(Settings.of(variables).http().proxies().countryHeader()).isEqualTo("CF-IPCountry");

    variables.put("STACKROLL_HTTP_TRUSTED_PROXIES", "none");
    assertThatThrownBy(() -> Settings.of(variables)).hasMessageContaining("other than none");
  }

  @Test
  void aStoreMayHaveAContainersNameWithAnUnderscore() {
    Settings settings =
        Settings.of(
            Map.of(
                "STACKROLL_POSTGRES_URL",
                "postgresql://me:p%40ss@shop_db:6543/events",
                "STACKROLL_ELASTICSEARCH_URL",
                "http://me:secret@shop_search:9200"));

    assertThat(settings.postgres().at(settings.postgres().url()))
        .hasToString("postgresql://me@shop_db:6543/events")
        .satisfies(postgres -> assertThat(postgres.password()).isEqualTo("p@ss"));
    assertThat(settings.elasticsearch().at(settings.elasticsearch().url()))
        .hasToString("http://shop_search:9200");
  }

  @Test
  void theEnvironmentWinsOverTheFileAndValuesStayAsWritten() throws IOException {
    Path file = file("admin-token: 0123\nhttp:\n  port: 1\n  host: 0.0.0.0\nlimits:\n");

    Settings settings =
        Settings.of(file, Map.of("STACKROLL_HTTP_PORT", "2", "STACKROLL_HTTP_HOST", ""));

    assertThat(settings.adminToken()).isEqualTo("0123");
    assertThat(settings.http().port()).isEqualTo(2);
    assertThat(settings.http().host()).isEqualTo("0.0.0.0");
    assertThat(settings.toString()).doesNotContain("0123");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          http:\\n  prot: 1              | line 2: the key 'http.prot' is unknown. The keys here are: host, port
          htpp:\\n  port: 1              | line 1: the key 'htpp' is unknown
          http: 5200                     | line 1: lines of 'key: value' are expected
          http:\\n  port: [1]            | line 2: http.port takes a single value
          http:\\n  port: 1\\n  port: 2  | line 3: http.port is given twice
          http:\\n  port: 1\\n host: 2   | line 3: this is not valid YAML
          """)
  void aFaultInTheFileIsNamedWithItsLine(String yaml, String message) throws IOException {
    Path file = file(yaml.replace("\\n", "\n"));

    assertThatThrownBy(() -> Settings.of(file, Map.of()))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(file + ", " + message);
  }

  @ParameterizedTest
  @CsvSource({
    "INGESTION_WORKERS, 0, from 1 to 64",
    "INGESTION_WORKERS, 65, from 1 to 64",
    "INGESTION_ROLLUP_WRITERS, 0, from 1 to 64",
    "INGESTION_ROLLUP_WRITERS, many, from 1 to 64",
    "HTTP_PORT, 65536, STACKROLL_HTTP_PORT",
    "CLUSTER_MEMBERS, 127.0.0.1:5701, cannot share a private store",
    "CLUSTER_ROLES, http, leaves roles to others",
    "CLUSTER_ROLES, reader, worker and writer",
    "ELASTICSEARCH_SHARDS, 0, from 1 to 1024",
    "HTTP_PUBLIC_URL, errors.example, http[s]://HOST",
    "HTTP_TRUSTED_PROXIES, 'none, 10.0.0.1', CIDR blocks",
    "LIMITS_BODY_SIZE, 10MB, MiB",
    "LIMITS_BODIES_IN_FLIGHT, 1MiB, from 10MiB",
    "LIMITS_QUERY_TIMEOUT, 30, 'ms, s or m'",
    "LIMITS_QUERY_TIMEOUT, 11m, to 10m",
    "ADMIN_TOKEN, hunter2 too, no spaces",
    "POSTGRES_URL, postgresql://me:hunter2 @db/x, percent-encoded",
    "POSTGRES_URL, mysql://me:hunter2@db/x, postgresql://",
    "POSTGRES_URL, postgresql://me:p@ss/hunter2@db/x, percent-encoded",
    "ELASTICSEARCH_URL, http://elastic:12/hunter2@search:9200, percent-encoded",
    "ELASTICSEARCH_URL, http://elastic:p@hunter2#1@search:9200, percent-encoded",
    "HTTP_PORT, 5200 STACKROLL_ADMIN_TOKEN=hunter2, from 0 to 65535",
    "POSTGRES_SCHEMA, My-Schema, lower-case",
    "ELASTICSEARCH_URL, localhost:9200, http[s]://",
    "ELASTICSEARCH_API_KEY, hunter2, STACKROLL_ELASTICSEARCH_URL",
    "ELASTICSEARCH_INDEX_PREFIX, *, lower-case"
  })
  void aBadValueIsRefusedWithoutRepeatingASecret(String name, String value, String mend) {
    assertThatThrownBy(() -> Settings.of(Map.of("STACKROLL_" + name, value)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(mend)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "ADMIN_TOKEN, '', the same on every node",
    "CLUSTER_MEMBERS, node-a, HOST:PORT",
    "CLUSTER_MEMBERS, 10.0.0.1-9:5701, HOST:PORT",
    "CLUSTER_MEMBERS, 10.0.0.*:5701, HOST:PORT",
    "CLUSTER_HOST, 0.0.0.0, STACKROLL_CLUSTER_PUBLIC_HOST"
  })
  void aNodeOfAClusterNeedsTheSharedTokenAndExactAddresses(String name, String value, String mend) {
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "STACKROLL_CLUSTER_MEMBERS",
                "127.0.0.1:5701, node-b:5701",
                "STACKROLL_ADMIN_TOKEN",
                "shared",
                "STACKROLL_POSTGRES_URL",
                "postgresql://me@127.0.0.1/db",
                "STACKROLL_ELASTICSEARCH_URL",
                "http://127.0.0.1:9200"));
    assertThat(Settings.of(environment).cluster().members()).hasSize(2);

    environment.put("STACKROLL_" + name, value);

    assertThatThrownBy(() -> Settings.of(environment)).hasMessageContaining(mend);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "admin-token: *hunter2",
        "admin-token: !!hunter2",
        "admin-token: !hunter2!x",
        "admin-token: \"hunter2",
        "admin-token: hunter2: x",
        "postgres: {url:postgresql://me:hunter2@db/x}",
        "http:\n  port: 1\n    admin-token:hunter2"
      })
  void aFaultInTheFileDoesNotRepeatASecret(String yaml) throws IOException {
    Path file = file(yaml);

    assertThatThrownBy(() -> Settings.of(file, Map.of()))
        .isInstanceOf(Problem.class)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void aCertificateAuthorityIsRefusedWhereNothingWouldBeVerifiedWithIt() throws IOException {
    Map<String, String> environment =
        Map.of(
            "STACKROLL_ELASTICSEARCH_URL",
            "http://search.example.com:9200",
            "STACKROLL_ELASTICSEARCH_CA_CERTIFICATE",
            file("").toString());

    assertThatThrownBy(() -> Settings.of(environment)).hasMessageContaining("an https URL");
  }

  private Path file(String yaml) throws IOException {
    return Files.writeString(folder.resolve("stackroll.yaml"), yaml);
  }
}

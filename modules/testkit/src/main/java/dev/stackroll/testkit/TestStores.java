package dev.stackroll.testkit;

import java.net.URI;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the stores that the {@code STACKROLL_TEST_*} variables name. A store that is not named is
 * started on first use, once in a JVM.
 */
public final class TestStores {
  static final String POSTGRES_URL = "STACKROLL_TEST_POSTGRES_URL";
  static final String ELASTICSEARCH_URL = "STACKROLL_TEST_ELASTICSEARCH_URL";
  private static final String ELASTICSEARCH_API_KEY = "STACKROLL_TEST_ELASTICSEARCH_API_KEY";
  private static final TestStores SHARED = new TestStores();

  private final LazyStore postgres = new LazyStore(POSTGRES_URL, PrivateStores::startPostgres);
  private final LazyStore elasticsearch =
      new LazyStore(ELASTICSEARCH_URL, PrivateStores::startElasticsearch);

  private TestStores() {}

  public static TestStores shared() {
    return SHARED;
  }

  /** The URL has the form {@code postgresql://USER:PASSWORD@HOST:PORT/DATABASE}. */
  public URI postgresUrl() {
    return postgres.url();
  }

  /** The URL carries the user and password, unless there is an API key. */
  public URI elasticsearchUrl() {
    return elasticsearch.url();
  }

  public Optional<String> elasticsearchApiKey() {
    return variable(ELASTICSEARCH_URL).flatMap(outside -> variable(ELASTICSEARCH_API_KEY));
  }

  /** Gives a name that no other test has, to use as a schema and as an index prefix. */
  public String freshName() {
    return "test_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
  }

  /** Drops the schema {@code name}, and the indices and index templates {@code name-*}. */
  public void drop(String name) {
    if (!name.matches("[a-z0-9_]+")) {
      throw new IllegalArgumentException("Not a name from freshName(): " + name);
    }
    postgres.urlIfRunning().ifPresent(url -> new PostgresCleaner(url).dropSchema(name));
    elasticsearch
        .urlIfRunning()
        .ifPresent(url -> new ElasticsearchCleaner(url, elasticsearchApiKey()).dropAll(name + "-"));
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
  }

  private static final class LazyStore {
    private final Supplier<URI> starter;
    private @Nullable URI url;

    LazyStore(String variable, Supplier<URI> starter) {
      this.starter = starter;
      this.url = variable(variable).map(URI::create).orElse(null);
    }

    synchronized URI url() {
      if (url == null) {
        url = starter.get();
      }
      return url;
    }

    synchronized Optional<URI> urlIfRunning() {
      return Optional.ofNullable(url);
    }
  }
}

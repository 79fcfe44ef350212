package dev.stackroll.server.wiring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.stackroll.local.LocalElasticsearch;
import dev.stackroll.local.LocalPostgres;
import dev.stackroll.local.LocalService;
import dev.stackroll.local.Watchdog;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.postgres.SingleServerLock;
import dev.stackroll.search.client.ElasticsearchSettings;
import dev.stackroll.server.settings.Installation;
import dev.stackroll.server.settings.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Says where the two stores are, once any private ones run and the schema is migrated. */
public record StoreLocations(PostgresSettings postgres, ElasticsearchSettings elasticsearch) {
  private static final int STORE_COUNT = 2;

  /**
   * Opens both side by side. When this returns or throws, all that runs is in the teardown.
   *
   * @param warmUp runs once PostgreSQL is open, if there is a private Elasticsearch to wait for
   */
  public static StoreLocations open(
      Settings settings, DataFolder folder, Teardown teardown, Consumer<PostgresSettings> warmUp)
      throws InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(STORE_COUNT);
    try {
      CompletionService<Object> opening = new ExecutorCompletionService<>(threads);
      var postgres =
          opening.submit(
              () -> {
                PostgresSettings opened = openPostgres(settings.postgres(), folder, teardown);
                if (settings.elasticsearch().url() == null) {
                  warmUp.accept(opened);
                }
                return opened;
              });
      var elasticsearch =
          opening.submit(() -> openElasticsearch(settings.elasticsearch(), folder, teardown));
      // They are awaited as they finish, so that one's failure does not wait for the other's start.
      for (int finished = 0; finished < STORE_COUNT; finished++) {
        opening.take().get();
      }
      return new StoreLocations(
          (PostgresSettings) postgres.get(), (ElasticsearchSettings) elasticsearch.get());
    } catch (ExecutionException failed) {
      Throwables.throwIfUnchecked(requireNonNullElse(failed.getCause(), failed));
      throw new IllegalStateException(failed);
    } finally {
      threads.shutdownNow();
      Uninterruptibles.awaitTerminationUninterruptibly(threads);
    }
  }

  /** Opens the stores when the settings name both. */
  public static StoreLocations openExternal(Settings settings) {
    return new StoreLocations(
        migrated(settings.postgres().external()),
        settings.elasticsearch().at(requireNonNull(settings.elasticsearch().url())));
  }

  private static PostgresSettings openPostgres(
      Settings.PostgresSection settings, DataFolder folder, Teardown teardown) {
    URI url = settings.url();
    if (url == null) {
      url = teardown.add(Watchdog.keepRunning(() -> LocalPostgres.start(folder.postgres()))).url();
      // It has no TLS. Asking for that leaves an idle socket open, which holds up its shutdown.
      url = URI.create(url + "?sslmode=disable");
    }
    return migrated(settings.at(url));
  }

  private static PostgresSettings migrated(PostgresSettings postgres) {
    SingleServerLock.requireFree(postgres);
    Migrations.run(postgres);
    return postgres;
  }

  private static ElasticsearchSettings openElasticsearch(
      Settings.ElasticsearchSection settings, DataFolder folder, Teardown teardown) {
    URI url = settings.url();
    if (url == null) {
      Path distribution = Installation.elasticsearchDistribution();
      LocalService node =
          Watchdog.keepRunning(
              () ->
                  LocalElasticsearch.start(
                      folder.elasticsearch(), distribution, settings.heapMegabytes()));
      url = teardown.add(node).url();
    }
    return settings.at(url);
  }
}

package dev.stackroll.server.wiring;

import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ElasticsearchSettings;
import io.vertx.core.Vertx;
import java.util.List;

/** The watches of both stores, each with a client of its own. */
record StoreWatches(StoreWatch postgres, StoreWatch elasticsearch) {
  private static final String WITHOUT_POSTGRES =
      "Events that were acknowledged are safe. Until it is back, nothing can be read or changed,"
          + " and new events are refused, so clients must send them again.";

  /** This must also be true while PostgreSQL is down too, or the journal is full. */
  private static final String WITHOUT_ELASTICSEARCH =
      "Events are safe: those that are accepted wait in PostgreSQL, and will show when"
          + " Elasticsearch is back.";

  static StoreWatches open(
      Vertx vertx,
      PostgresSettings postgres,
      ElasticsearchSettings elasticsearch,
      Teardown teardown) {
    Database database = Database.forPings(vertx, postgres, StoreWatch.MAX_SILENCE);
    teardown.addAsync(database::close);
    var client = new Elasticsearch(vertx, elasticsearch);
    teardown.addAsync(client::close);
    return new StoreWatches(
        new StoreWatch("PostgreSQL", WITHOUT_POSTGRES, database::requireAnswer),
        new StoreWatch("Elasticsearch", WITHOUT_ELASTICSEARCH, client::requireAnswer));
  }

  List<StoreWatch> all() {
    return List.of(postgres, elasticsearch);
  }
}

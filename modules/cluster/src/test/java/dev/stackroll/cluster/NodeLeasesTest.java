package dev.stackroll.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.sqlclient.Tuple;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stores")
@ExtendWith(VertxExtension.class)
class NodeLeasesTest {
  private static final NodeLeases.Setup SETUP = new NodeLeases.Setup("1.0.0", "indices", "token");

  private final String schema = TestStores.shared().freshName();
  private final PostgresSettings postgres =
      PostgresSettings.of(TestStores.shared().postgresUrl(), schema);

  private final NodeLeases.Node worker = node(1);
  private Database database;
  private NodeLeases leases;

  @BeforeEach
  void join(Vertx vertx) {
    database = new Database(vertx, postgres, "test", 2);
    leases = new NodeLeases(database);
    Migrations.run(postgres);
    leases.join(worker, SETUP).await();
  }

  @AfterEach
  void drop() {

    TestStores.shared().drop(schema);
  }

  @Test
  void anEvictedNodeLosesItsOpenTransactionAndItsSingletonJobsCommitNothingMore(Vertx vertx) {
    long seat = leases.roster().await().seats().get(0).number();
    var fenced = new Database(vertx, postgres.ofNode(worker.id()).fencedBy(seat), "fenced", 1);
    Promise<Void> frozen = Promise.promise();
    Promise<Void> resumed = Promise.promise();
    Future<Void> open =
        fenced.transaction(
            transaction ->
                transaction
                    .query("UPDATE lanes SET head = 1")
                    .execute()
                    .compose(
                        updated -> {
                          frozen.complete();
                          return resumed.future();
                        }));
    frozen.future().await();

    database.execute("UPDATE nodes SET expires_at = now() - interval '1s'", Tuple.tuple()).await();
    leases.evictExpired().await();

    assertThat(leases.renew(worker.id()).await()).isFalse();
    database.execute("SELECT FROM lanes FOR UPDATE NOWAIT", Tuple.tuple()).await();
    resumed.complete();
    assertThatThrownBy(open::await).isInstanceOf(Problem.class);
    leases.join(worker, SETUP).await();
    assertThatThrownBy(() -> fenced.execute("UPDATE lanes SET head = 2", Tuple.tuple()).await())
        .hasMessageContaining("lost its singleton jobs");
    assertThat(
            database
                .query("SELECT max(head) FROM lanes", Tuple.tuple(), row -> row.getLong(0))
                .await())
        .containsExactly(0L);
  }

  @Test
  void onlyANodeOfTheSameVersionJoinsAndOnlyOneWithAShareStartsATerm() {
    assertThat(leases.join(node(1), new NodeLeases.Setup("1.0.1", "indices", "token")).await())
        .isFalse();
    assertThat(leases.join(node(0), SETUP).await()).isTrue();
    assertThat(leases.roster().await().term()).isEqualTo(1);

    leases.leave(worker.id()).await();

    assertThat(leases.roster().await().term()).isEqualTo(2);
  }

  private static NodeLeases.Node node(int workers) {
    return new NodeLeases.Node(UUID.randomUUID().toString(), "127.0.0.1", 1, true, workers, 0);
  }
}

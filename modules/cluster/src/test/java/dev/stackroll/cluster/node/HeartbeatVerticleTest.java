package dev.stackroll.cluster.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.cluster.NodeLeases;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stores")
@ExtendWith(VertxExtension.class)
class HeartbeatVerticleTest {
  private static final NodeLeases.Setup SETUP = new NodeLeases.Setup("1.0.0", "indices", "token");

  private final String schema = TestStores.shared().freshName();

  @AfterEach
  void drop() {
    TestStores.shared().drop(schema);
  }

  @Test
  void aNodeThatIsStoppedWhileItJoinsLeavesNoSeatBehind(Vertx vertx) {
    var postgres = PostgresSettings.of(TestStores.shared().postgresUrl(), schema);
    Migrations.run(postgres);
    var leases = new NodeLeases(new Database(vertx, postgres, "test", 2));
    var self = new NodeLeases.Node(UUID.randomUUID().toString(), "127.0.0.1", 0, true, 1, 1);
    var heartbeat = new HeartbeatVerticle(leases, self);
    Endpoint.registerCodec(vertx);
    new ClusterRouter(vertx, heartbeat).install(vertx);
    vertx.deployVerticle(heartbeat).await();
    // Leaving has a short timeout, which the opening of connections must not use up.
    Future.all(leases.roster(), leases.roster()).await();

    heartbeat
        .onEventLoop(
            () -> Future.all(heartbeat.join(SETUP, () -> {}), heartbeat.leave()).mapEmpty())
        .await();

    assertThat(leases.roster().await().seats()).isEmpty();
  }
}

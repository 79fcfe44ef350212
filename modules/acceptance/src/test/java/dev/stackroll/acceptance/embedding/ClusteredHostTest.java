package dev.stackroll.acceptance.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.client.Addresses;
import dev.stackroll.client.StackrollClient;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.spi.cluster.hazelcast.ConfigUtil;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class ClusteredHostTest {
  @Test
  void aClusteredApplicationIsServedAndOffersNoAddressToItsOtherNodes() {
    var cluster = new HazelcastClusterManager(aloneOnLoopback());
    Vertx host =
        Vertx.builder()
            .with(
                new VertxOptions()
                    .setEventBusOptions(
                        new io.vertx.core.eventbus.EventBusOptions().setHost("127.0.0.1")))
            .withClusterManager(cluster)
            .buildClustered()
            .await();
    try {
      host.deployVerticle(TestServer.shared().stackroll().localBus()).await();
      host.eventBus().consumer("shop.orders", message -> {}).completion().await();

      assertThat(
              StackrollClient.create(host).createProject("Shop", ZoneId.of("UTC")).await().name())
          .isEqualTo("Shop");
      assertThat(offers(cluster, "shop.orders")).hasSize(1);
      assertThat(offers(cluster, Addresses.CREATE_PROJECT)).isEmpty();
      assertThat(offers(cluster, CopierEndpoints.SYNC.address())).isEmpty();
    } finally {
      host.close().await();
    }
  }

  private static List<RegistrationInfo> offers(HazelcastClusterManager cluster, String address) {
    return Future.<List<RegistrationInfo>>future(found -> cluster.getRegistrations(address, found))
        .await()
        .stream()
        .filter(offer -> !offer.localOnly())
        .toList();
  }

  private static Config aloneOnLoopback() {
    Config config =
        ConfigUtil.loadConfig()
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.logging.type", "none");
    var network = config.getNetworkConfig().setPort(0);
    network.getInterfaces().setEnabled(true).setInterfaces(List.of("127.0.0.1"));
    network.getJoin().getAutoDetectionConfig().setEnabled(false);
    network.getJoin().getMulticastConfig().setEnabled(false);
    network.getJoin().getTcpIpConfig().setEnabled(false);
    return config;
  }
}

package dev.stackroll.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.api.json.ApiJson;
import dev.stackroll.client.Addresses;
import dev.stackroll.client.FailureCode;
import dev.stackroll.model.Json;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.bridge.BridgeOptions;
import io.vertx.ext.bridge.PermittedOptions;
import io.vertx.ext.eventbus.bridge.tcp.TcpEventBusBridge;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class FramesTest {
  @Test
  void theFramesAreThoseOfTheBridgeInVertx() throws IOException {
    PublicNotice notice = PublicNotice.flushed(7);
    var failure = new CodedFailure(FailureCode.NOT_FOUND, "No such thing.");
    Vertx vertx = Vertx.vertx();
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), startTheirBridge(vertx))) {
      socket.setSoTimeout(30_000);
      vertx.eventBus().consumer("echo", message -> message.reply(message.body()));
      vertx
          .eventBus()
          .consumer("fail", message -> message.fail(failure.code().number(), failure.message()));

      send(socket, "{'type':'register','address':'" + Addresses.FLUSHED + "'}");
      send(socket, "{'type':'ping'}");
      assertNextIs(socket, OutboundFrames.pong());
      vertx.eventBus().publish(Addresses.FLUSHED, new JsonObject(ApiJson.text(notice.body())));
      assertNextIs(socket, OutboundFrames.notice(notice));
      send(socket, "{'type':'send','address':'echo','replyAddress':'r','body':{'a':'é'}}");
      assertNextIs(socket, OutboundFrames.reply("r", "{\"a\":\"é\"}".getBytes(UTF_8)));
      send(socket, "{'type':'send','address':'fail','replyAddress':'r'}");
      assertNextIs(socket, OutboundFrames.error("r", "fail", failure));
    } finally {
      vertx.close().await();
    }
  }

  @Test
  void aBodyIsCutOutAsItWasSentAndNamesNothingInTheFrame() {
    String body = "[ {\"é\": 1.10, \"headers\": {\"token\": \"inner\"}}, \"}]\" ]";

    InboundFrame frame =
        InboundFrame.read(
            ("{\"ü\":{\"type\":1},\"body\" : "
                    + body
                    + " ,\"token\":\"outer\",\"headers\":{\"project_id\":7}}")
                .getBytes(UTF_8));

    assertThat(frame.body()).asString(UTF_8).isEqualTo(body);
    assertThat(frame.projectId()).isEqualTo("7");
    assertThat(frame.token()).isNull();
    assertThat(frame.type()).isNull();
  }

  @Test
  void aFrameInAnotherEncodingIsRefused() {
    assertThatThrownBy(
            () ->
                InboundFrame.read(
                    "{\"body\":{}}".getBytes(java.nio.charset.StandardCharsets.UTF_16BE)))
        .hasMessageContaining("UTF-8");
  }

  /** It does not tell which port it took, so a free one is found first. */
  private static int startTheirBridge(Vertx vertx) throws IOException {
    int port;
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    var all =
        new BridgeOptions()
            .addInboundPermitted(new PermittedOptions())
            .addOutboundPermitted(new PermittedOptions());
    TcpEventBusBridge.create(vertx, all).listen(port, "127.0.0.1").await();
    return port;
  }

  private static void send(Socket socket, String json) throws IOException {
    byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
    socket
        .getOutputStream()
        .write(Buffer.buffer().appendInt(bytes.length).appendBytes(bytes).getBytes());
  }

  private static void assertNextIs(Socket socket, Buffer ours) throws IOException {
    var in = new DataInputStream(socket.getInputStream());
    assertThat(ours.getInt(0)).isEqualTo(ours.length() - 4);
    assertThat(Json.read(ours.getBytes(4, ours.length())))
        .isEqualTo(Json.read(in.readNBytes(in.readInt())));
  }
}

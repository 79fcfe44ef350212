package dev.stackroll.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.UUID;

/** A client of the TCP bridge that knows only its protocol. */
public final class BridgeSocket implements Closeable {
  private final Socket socket = new Socket();
  private final DataInputStream in;

  public BridgeSocket(int port) throws IOException {
    // Small, so that a client who does not read soon holds the server up.
    socket.setReceiveBufferSize(4_096);
    socket.setSoTimeout(30_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    in = new DataInputStream(socket.getInputStream());
  }

  /** The headers are names and values in turn. */
  public static ObjectNode frame(String type, String address, Object body, String... headers) {
    ObjectNode frame =
        Json.object().put("type", type).put("address", address).putPOJO("body", body);
    for (int i = 0; i < headers.length; i += 2) {
      frame.withObjectProperty("headers").put(headers[i], headers[i + 1]);
    }
    return frame;
  }

  public JsonNode request(String address, Object body, String... headers) throws IOException {
    return exchange(frame("send", address, body, headers));
  }

  public JsonNode register(String address, String... headers) throws IOException {
    return exchange(frame("register", address, null, headers));
  }

  public JsonNode exchange(ObjectNode frame) throws IOException {
    String replyAddress = UUID.randomUUID().toString();
    JsonNode reply = send(frame.put("replyAddress", replyAddress)).read();
    assertThat(reply.path("address").asText()).as("%s", reply).isEqualTo(replyAddress);
    return reply;
  }

  /** Also shows that no other frame was waiting. */
  public void ping() throws IOException {
    assertThat(send(Json.object().put("type", "ping")).read()).hasToString("{\"type\":\"pong\"}");
  }

  public BridgeSocket send(JsonNode frame) throws IOException {
    byte[] json = Json.bytes(frame);
    return send(json.length, json);
  }

  public BridgeSocket send(int length, byte[] bytes) throws IOException {
    socket
        .getOutputStream()
        .write(ByteBuffer.allocate(4 + bytes.length).putInt(length).put(bytes).array());
    return this;
  }

  public JsonNode read() throws IOException {
    return Json.read(in.readNBytes(in.readInt()));
  }

  public boolean isAtEnd() throws IOException {
    return in.read() < 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

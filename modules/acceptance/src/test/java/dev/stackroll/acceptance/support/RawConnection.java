package dev.stackroll.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpHeaders;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A connection to a test server, for requests that the JDK's client will not send. */
public final class RawConnection implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream in;

  public RawConnection(ApiClient client) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), client.base().getPort());
    socket.setSoTimeout(60_000);
    in = new DataInputStream(socket.getInputStream());
  }

  /** Sends a request's line and headers. */
  public RawConnection begin(String methodAndTarget, String credential, String... headers)
      throws IOException {
    String more = Arrays.stream(headers).map(line -> line + "\r\n").collect(Collectors.joining());
    return send(
        methodAndTarget
            + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
            + (credential + "\r\n" + more + "\r\n"));
  }

  public RawConnection send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return this;
  }

  public ApiReply answer() throws IOException {
    int status = Integer.parseInt(Splitter.on(' ').splitToList(line()).get(1));
    Map<String, List<String>> fields = new HashMap<>();
    for (String line = line(); !line.isEmpty(); line = line()) {
      List<String> field = Splitter.on(':').limit(2).trimResults().splitToList(line);
      fields.put(field.get(0), List.of(field.get(1)));
    }
    HttpHeaders headers = HttpHeaders.of(fields, (name, value) -> true);
    byte[] body = in.readNBytes((int) headers.firstValueAsLong("Content-Length").orElse(0));
    return new ApiReply(status, headers, new String(body, UTF_8));
  }

  private String line() throws IOException {
    var line = new StringBuilder();
    for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
      line.append((char) next);
    }
    return line.toString().strip();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

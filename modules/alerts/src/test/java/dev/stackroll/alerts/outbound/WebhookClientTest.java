package dev.stackroll.alerts.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.net.InetAddresses;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PfxOptions;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Every address here is a server of this test on loopback, and every name is made up. */
@ExtendWith(VertxExtension.class)
class WebhookClientTest {
  private static final String OPEN = "127.0.0.1";
  private static final String CLOSED = "127.0.0.2";

  private final Map<String, List<String>> names = new HashMap<>();
  private final List<String> lookups = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger closed = new AtomicInteger();
  private final HttpClientOptions clientOptions = new HttpClientOptions();
  private final HttpServerOptions serverOptions = new HttpServerOptions();
  private WebhookAddressPolicy addressPolicy = WebhookAddressPolicyTest.allowing(OPEN, 32);
  private Duration timeout = Duration.ofSeconds(30);
  private Vertx vertx;

  @BeforeEach
  void keep(Vertx vertx) {
    this.vertx = vertx;
  }

  @Test
  void aNameIsResolvedOnceAndKeptInTheHostHeader() {
    int port = serve(OPEN, 0, request -> request.response().setStatusCode(204).end());
    names.put("hooks.test", List.of(OPEN));

    assertThat(post("http://hooks.test:" + port + "/in?a=1"))
        .isEqualTo(new AttemptOutcome(204, null, null));
    assertThat(requests).containsExactly("POST hooks.test:" + port + " /in?a=1 signed {}");
    assertThat(lookups).containsExactly("hooks.test");
  }

  @Test
  void anIpv6AddressIsPostedToWithNoLookup() throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddresses.forString("::1")) != null);
    int port = serve("::1", 0, request -> request.response().end());
    addressPolicy = WebhookAddressPolicyTest.allowing("::1", 128);

    assertThat(post("http://[::1]:" + port).status()).isEqualTo(200);
    assertThat(requests).containsExactly("POST [::1]:" + port + " / signed {}");
    assertThat(lookups).isEmpty();
  }

  @Test
  void aNameWithAnyRefusedAddressIsNotConnectedTo() {
    int port = serve(OPEN, 0, request -> request.response().end());
    serve(CLOSED, port, request -> request.response().end());
    names.put("hooks.test", List.of(OPEN, CLOSED));

    assertThat(post("http://hooks.test:" + port).error())
        .contains("loopback", "alerts.allowed-networks")
        .doesNotContain(CLOSED);
    assertThat(post("http://unknown.test:" + port).error()).contains("could not be resolved");
    assertThat(opened).hasValue(0);
  }

  @Test
  void aRedirectIsGuardedWhetherItGivesAnAddressOrAName() {
    int inner = serve(CLOSED, 0, request -> request.response().end());
    int port = serve(OPEN, 0, request -> redirect(request, request.query()));
    names.put("inner.test", List.of(CLOSED));

    for (String host : List.of(CLOSED, "inner.test")) {
      assertThat(post("http://%s:%d/?http://%s:%d/".formatted(OPEN, port, host, inner)).error())
          .startsWith("A redirect leads to an address that is loopback");
    }
    assertThat(opened).hasValue(2);
  }

  @Test
  void aRedirectIsFollowedWithTheSameMessageThreeTimesAtMost() {
    int port = serve(OPEN, 0, request -> redirect(request, request.path() + "x"));

    AttemptOutcome outcome = post("http://%s:%d/".formatted(OPEN, port));

    assertThat(outcome.error()).contains("more than 3 times");
    assertThat(requests)
        .containsExactlyElementsOf(
            Stream.of("/", "/x", "/xx", "/xxx")
                .map(path -> "POST %s:%d %s signed {}".formatted(OPEN, port, path))
                .toList());
  }

  @Test
  void theNextAddressIsTriedWhenOneTakesNoConnection() throws IOException {
    // Bound but not listening, so the port is this test's own and refuses.
    try (var deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddresses.forString(OPEN), 0));
      int port = serve(CLOSED, deaf.getLocalPort(), request -> request.response().end());
      addressPolicy = WebhookAddressPolicyTest.allowing("127.0.0.0", 30);
      names.put("hooks.test", List.of(OPEN, CLOSED));

      assertThat(post("http://hooks.test:" + port).status()).isEqualTo(200);
    }
  }

  @Test
  void aReplyThatNeverEndsIsNeitherReadNorShown() {
    int port =
        serve(
            OPEN,
            0,
            request ->
                request
                    .response()
                    .setStatusCode(500)
                    .setStatusMessage("secret")
                    .setChunked(true)
                    .write("secret"));

    assertThat(post("http://%s:%d/".formatted(OPEN, port)))
        .isEqualTo(new AttemptOutcome(500, "The target answered with status 500.", null));
    await().until(() -> closed.get() == 1);
  }

  @Test
  void aSilentTargetIsLeftAtTheTimeout() {
    int port = serve(OPEN, 0, request -> {});
    timeout = Duration.ofSeconds(1);

    assertThat(post("http://%s:%d/".formatted(OPEN, port)).error()).contains("within 1 s");
    await().until(() -> closed.get() == opened.get());
  }

  @Test
  void tlsNamesTheHostAndChecksTheCertificateAgainstIt(@TempDir Path folder) throws Exception {
    PfxOptions certificate = certificateOf("hooks.test", folder);
    serverOptions.setSsl(true).setSni(true).setKeyCertOptions(certificate);
    List<String> indicated = new CopyOnWriteArrayList<>();
    int port =
        serve(
            OPEN,
            0,
            request -> {
              indicated.add(request.connection().indicatedServerName());
              request.response().end();
            });
    names.putAll(Map.of("hooks.test", List.of(OPEN), "other.test", List.of(OPEN)));

    assertThat(post("https://hooks.test:" + port).error()).contains("TLS");
    clientOptions.setTrustOptions(certificate);
    assertThat(post("https://other.test:" + port).error()).contains("TLS");
    assertThat(post("https://hooks.test:" + port).status()).isEqualTo(200);
    assertThat(indicated).containsExactly("hooks.test");
  }

  private static PfxOptions certificateOf(String name, Path folder) throws Exception {
    String file = folder.resolve("key.p12").toString();
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var command = new ProcessBuilder(keytool, "-genkeypair", "-keyalg", "EC", "-keystore", file);
    command
        .command()
        .addAll(
            List.of("-storepass", "password", "-dname", "CN=" + name, "-ext", "san=dns:" + name));
    assertThat(command.start().waitFor()).isZero();
    return new PfxOptions().setPath(file).setPassword("password");
  }

  private static void redirect(HttpServerRequest request, String location) {
    request.response().setStatusCode(307).putHeader("Location", location).end();
  }

  private int serve(String address, int port, Handler<HttpServerRequest> answer) {
    return vertx
        .createHttpServer(serverOptions.setHttp2ClearTextEnabled(false))
        .connectionHandler(
            connection -> {
              opened.incrementAndGet();
              connection.closeHandler(done -> closed.incrementAndGet());
            })
        .requestHandler(
            request ->
                request
                    .body()
                    .onSuccess(
                        body -> {
                          requests.add(
                              String.join(
                                  " ",
                                  request.method().name(),
                                  request.getHeader("Host"),
                                  request.uri(),
                                  request.getHeader("webhook-signature"),
                                  body.toString()));
                          answer.handle(request);
                        }))
        .listen(port, address)
        .await()
        .actualPort();
  }

  private AttemptOutcome post(String url) {
    WebhookClient.HostResolver resolver =
        name -> {
          lookups.add(name);
          return names.containsKey(name)
              ? Future.succeededFuture(
                  names.get(name).stream().map(InetAddresses::forString).toList())
              : Future.failedFuture(new UnknownHostException(name));
        };
    return new WebhookClient(vertx, clientOptions, addressPolicy, resolver, timeout)
        .post(
            WebhookTarget.parse(url).orElseThrow(),
            Map.of("webhook-signature", "signed"),
            "{}".getBytes(UTF_8))
        .await();
  }
}

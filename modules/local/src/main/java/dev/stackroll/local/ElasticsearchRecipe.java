package dev.stackroll.local;

import static dev.stackroll.local.ServiceFolder.HOST;
import static dev.stackroll.local.ServiceFolder.USER;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

final class ElasticsearchRecipe implements ServerRecipe {
  /** The password is 128 random bits, so more rounds would only slow the first request. */
  private static final int HASH_ROUNDS = 1_000;

  private static final int HASH_BITS = 256;
  private static final int PROBE_TIMEOUT_MILLIS = 10_000;

  private final ServiceFolder folder;
  private final Path distribution;
  private final List<String> jvmOptions;

  ElasticsearchRecipe(ServiceFolder folder, Path distribution, List<String> jvmOptions)
      throws IOException {
    if (!Files.isDirectory(distribution.resolve("modules/x-pack-esql"))) {
      throw new LocalServiceException(
          ("%s holds no Elasticsearch with ES|QL. Unpack the archive again or, in a checkout, build"
                  + " it with `mvn -pl modules/local compile`.")
              .formatted(distribution));
    }
    this.folder = folder;
    this.distribution = distribution.toRealPath();
    this.jvmOptions = List.copyOf(jvmOptions);
  }

  @Override
  public Path installFolder() {
    return distribution;
  }

  @Override
  public Path pidFile() {
    return folder.files().resolve("run/elasticsearch.pid");
  }

  @Override
  public String stopSignal() {
    return "TERM";
  }

  @Override
  public URI url() throws IOException {
    return URI.create("http://%s:%s@%s:%s".formatted(USER, folder.password(), HOST, folder.port()));
  }

  @Override
  public void writeConfiguration(Path run) throws IOException {
    Files.createDirectory(run.resolve("tmp"));
    Files.createDirectory(run.resolve("logs"));
    Path config = Files.createDirectory(run.resolve("config"));
    for (String name : List.of("elasticsearch.yml", "jvm.options", "log4j2.properties")) {
      try (InputStream resource = ElasticsearchRecipe.class.getResourceAsStream(name)) {
        Files.copy(resource, config.resolve(name));
      }
    }
    Files.write(
        Files.createDirectory(config.resolve("jvm.options.d")).resolve("node.options"),
        Stream.concat(Stream.of(markOption()), jvmOptions.stream()).toList());
    Files.writeString(config.resolve("users"), USER + ":" + hashPassword(folder.password()) + "\n");
    Files.writeString(config.resolve("users_roles"), "superuser:" + USER + "\n");
  }

  /** This is what bin/elasticsearch runs, less its extra JVM that checks the Java version. */
  @Override
  public List<String> command(LaunchContext launch) throws IOException {
    Path home = launch.programs();
    Path run = launch.files().resolve("run");
    return List.of(
        "/bin/sh",
        "-c",
        "cd \"$0\" && exec env \"$@\"",
        home.toString(),
        "ES_TMPDIR=" + run.resolve("tmp"),
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        markOption(),
        "-Xmx64m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        // The launcher leaves files there at each start.
        "-Djava.io.tmpdir=" + run.resolve("tmp"),
        "-Dcli.name=server",
        "-Dcli.script=" + home.resolve("bin/elasticsearch"),
        "-Dcli.libs=lib/tools/server-cli",
        "-Des.path.home=" + home,
        "-Des.path.conf=" + run.resolve("config"),
        "-Des.distribution.type=zip",
        "-Des.java.type=ES_JAVA_HOME",
        "-cp",
        home.resolve("lib/*") + ":" + home.resolve("lib/cli-launcher/*"),
        "org.elasticsearch.launcher.CliToolLauncher",
        "--pidfile=" + run.resolve("elasticsearch.pid"),
        "-Epath.data=" + launch.files().resolve("data"),
        "-Epath.logs=" + run.resolve("logs"),
        "-Ehttp.port=" + folder.port());
  }

  @Override
  public boolean isUsable() throws IOException {
    URI url = url();
    var health = url.resolve("/_cluster/health?wait_for_status=yellow&timeout=1s").toURL();
    var request = (HttpURLConnection) health.openConnection(Proxy.NO_PROXY);
    request.setRequestProperty(
        "Authorization", "Basic " + base64(url.getUserInfo().getBytes(UTF_8)));
    request.setConnectTimeout(PROBE_TIMEOUT_MILLIS);
    request.setReadTimeout(PROBE_TIMEOUT_MILLIS);
    try {
      return request.getResponseCode() == HttpURLConnection.HTTP_OK;
    } catch (IOException notListening) {
      return false;
    } finally {
      request.disconnect();
    }
  }

  private String markOption() throws IOException {
    return "-Dstackroll.service=" + folder.mark();
  }

  /** Writes the file realm's format, because its own tool would cost another JVM at each start. */
  private static String hashPassword(String password) {
    byte[] salt = ServiceFolder.randomHex().getBytes(UTF_8);
    var key = new PBEKeySpec(password.toCharArray(), salt, HASH_ROUNDS, HASH_BITS);
    try {
      var hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512").generateSecret(key);
      return "{PBKDF2}" + HASH_ROUNDS + "$" + base64(salt) + "$" + base64(hash.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has PBKDF2", e);
    }
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}

package dev.stackroll.acceptance.sending;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.server.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stores")
class FileCommandsTest {
  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final ApiClient.TestProject project = admin.createProject("Shop", "Asia/Tokyo");
  private final StringWriter out = new StringWriter();
  private final LocalDate day =
      LocalDate.ofInstant(server.clock().instant(), ZoneOffset.UTC).minusDays(9);

  @TempDir private Path folder;

  @Test
  void anImportEndsWithItsCountAndEachRejection() throws IOException {
    Path csv =
        write(
            "log.csv",
            "\uFEFFType;Message;Date\nlog;a;"
                + day
                + " 09:00\nlog;b;soon\nlog;c;2999-01-01\nTotal;3;\n");
    Path lines = folder.resolve("views.jsonl.gz");
    try (var gzip = new GZIPOutputStream(Files.newOutputStream(lines))) {
      gzip.write(
          "{\"name\":\"pageview\"}\n{\"name\":\"$x\"}\n{\"name\":\"a\",\"values\":{\"price\":\"n/a\"}}\n{\n"
              .getBytes(UTF_8));
    }

    assertThat(run("import", csv, lines, "--key", project.serverKey())).isEqualTo(3);

    assertThat(out.toString())
        .contains(
            "log.csv:3: The date 'soon'",
            "log.csv:4:",
            "views.jsonl.gz:2: The name",
            "log.csv:5: The row has no date",
            "views.jsonl.gz:3: In the column 'price': 'n/a'",
            "views.jsonl.gz:4:",
            "2 rows went in, and 6 were rejected",
            "100%");
    assertThat(admin.get(project.path("events")).column("date"))
        .containsExactly(day + "T09:00:00+09:00");
    assertThat(pageviews(project)).isEqualTo(1);
  }

  @Test
  void filesThatNumberTheirRowsAlikeLoseNoneAndRepeatsAreTold() throws IOException {
    String rows = "id,name,date\n1,NAME,%1$s\n2,NAME,%1$s\n".formatted(day);
    Path signups = write("signups.csv", rows.replace("NAME", "signup"));
    Path sales = write("sales.csv", rows.replace("NAME", "purchase"));
    Path overlap =
        write("more.csv", "id,name,date\n2,purchase,%1$s\n3,purchase,%1$s\n".formatted(day));

    assertThat(run("import", signups, sales, "--key", project.serverKey())).isZero();
    assertThat(out.toString()).contains("4 rows went in", "0 were repeats");
    assertThat(run("import", sales, overlap, "--key", project.serverKey())).isZero();
    assertThat(out.toString()).contains("1 row went in", "3 were repeats");
  }

  @Test
  void anImportThatBrokeOffCountsNothingTwiceDaysLater() throws IOException {
    String row = "pageview," + day + "\n";
    assertThat(
            run(
                "import",
                write("a.csv", "name,date\n" + row.repeat(1_200)),
                "--key",
                project.serverKey()))
        .isZero();
    server.clock().advance(Duration.ofDays(3));

    assertThat(
            run(
                "import",
                write("moved.csv", "name,date\n" + row.repeat(2_500)),
                "--key",
                project.serverKey()))
        .isZero();

    assertThat(pageviews(project)).isEqualTo(2_500);
  }

  @Test
  void anImportWaitsWhenItIsToldTo() throws IOException {
    admin
        .put(project.path("settings/submission"), Map.of("server_key_events_per_minute", 960))
        .expect(200);
    assertThat(
            run(
                "import",
                write("a.csv", "name\n" + "pageview\n".repeat(1_001)),
                "--key",
                project.serverKey()))
        .isZero();
    assertThat(pageviews(project)).isEqualTo(1_001);
  }

  @Test
  void aFileThatCannotBeReadStopsTheImportBeforeAnyRowIsSent() throws IOException {
    Path good = write("good.csv", "name\npageview\n");
    Path latin =
        Files.write(
            folder.resolve("latin.csv"), "name\ncafé\n".getBytes(StandardCharsets.ISO_8859_1));
    assertThat(run("import", good, latin, "--key", project.serverKey())).isEqualTo(1);
    assertThat(run("import", good, "absent.csv", "--key", project.serverKey())).isEqualTo(1);
    assertThat(out.toString()).contains("--charset", "There is no file absent.csv");
    assertThat(pageviews(project)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl.gz"})
  void anExportReadsBackAsItWas(String extension) throws IOException {
    admin.submit(
        project,
        Map.of(
            "type",
            "error",
            "message",
            "=1+1",
            "tags",
            List.of("a,b"),
            "value",
            -2.5,
            "@simple_error",
            Map.of("type", "E", "stack_trace", "\tat shop.Cart.pay(Cart.java:1)")));
    admin
        .as(project.serverKey())
        .post(
            "track",
            IntStream.range(0, 1_100)
                .mapToObj(
                    i ->
                        Map.of(
                            "name",
                            "pageview",
                            "visitor",
                            "v" + i % 9,
                            "url",
                            "/" + i % 2,
                            "dimensions",
                            Map.of("Plan", "@pro"),
                            "values",
                            Map.of("x", -1)))
                .toList())
        .expect(202);
    admin.flush();
    ApiClient.TestProject copy = admin.createProject();
    for (String kind : List.of("stacked", "tracked")) {
      Path file = folder.resolve(kind + "." + extension);
      assertThat(
              run(
                  "export",
                  "--kind",
                  kind,
                  "-o",
                  file,
                  "--token",
                  admin.credential(),
                  "--project",
                  project.id()))
          .isZero();
      assertThat(run("import", file, "--key", copy.serverKey())).as("%s", out).isZero();
    }

    Function<ApiClient.TestProject, List<Object>> shown =
        each ->
            List.of(
                admin.get(each.path("stacks")).column("signature_hash"),
                admin.get(each.path("events"), "filter", "tags:\"a,b\" value:<0").column("message"),
                ApiReply.lines(
                    admin
                        .post(
                            each.path("analytics/query"),
                            Map.of(
                                "group_by",
                                List.of("page", "dimensions.Plan"),
                                "metrics",
                                List.of("events", "visitors", "sum:x")))
                        .json()));
    assertThat(shown.apply(copy)).isEqualTo(shown.apply(project)).doesNotContain(List.of());
    assertThat(
            admin
                .get(project.path("export"), "kind", "tracked", "filter", "page:\"/1\"")
                .body()
                .lines())
        .hasSize(550);
    assertThat(admin.get(project.path("stack-rollups"), "format", "csv").body())
        .contains(",'=1+1 ");
  }

  @Test
  void aFolderOfSourceMapsIsUploadedUnderItsPaths() throws IOException {
    Files.createDirectory(folder.resolve("assets"));
    write(
        "assets/app.js.map", "{\"version\":3,\"sources\":[\"../cart.ts\"],\"mappings\":\"AAIA\"}");
    Object[] command = {
      "source-maps",
      "--release",
      "1.0",
      folder,
      "--token",
      admin.credential(),
      "--project",
      project.id()
    };
    assertThat(run(command)).isZero();
    admin.submit(
        project,
        Map.of(
            "release",
            "1.0",
            "@simple_error",
            Map.of("stack_trace", "at t (https://cdn.example/v1/assets/app.js?x:1:5)")));
    admin.flush();
    JsonNode frame =
        admin.get(project.path("events")).rows().get(0).at("/data/@error/stack_trace/0");
    assertThat(frame.get("file_name").asText() + ":" + frame.get("line_number"))
        .isEqualTo("cart.ts:5");

    try (var packed =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("all.js.map.gz")))) {
      Files.copy(folder.resolve("assets/app.js.map"), packed);
    }
    write("broken.js.map", "<html>");
    assertThat(run(command)).isEqualTo(1);
    assertThat(out.toString()).contains("broken.js.map: The source map cannot be read");
    assertThat(admin.get(project.path("source-maps"), "release", "1.0").column("file"))
        .containsExactly("all.js", "assets/app.js");
    assertThat(admin.delete(project.path("source-maps?release=1.0")).text("deleted"))
        .isEqualTo("2");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private int run(Object... arguments) {
    var both = new PrintWriter(out, true);
    int code =
        Main.commandLine()
            .setOut(both)
            .setErr(both)
            .execute(
                Stream.concat(Arrays.stream(arguments), Stream.of("--url", admin.base()))
                    .map(String::valueOf)
                    .toArray(String[]::new));
    admin.flush();
    return code;
  }

  private int pageviews(ApiClient.TestProject of) {
    return admin.get(of.path("analytics/summary")).json().at("/totals/pageviews").asInt();
  }
}

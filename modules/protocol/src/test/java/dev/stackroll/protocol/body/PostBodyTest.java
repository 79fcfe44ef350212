package dev.stackroll.protocol.body;

import static dev.stackroll.protocol.TestPosts.bytes;
import static dev.stackroll.protocol.TestPosts.post;
import static dev.stackroll.protocol.TestPosts.refusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.stackroll.model.Problem;
import dev.stackroll.protocol.TestPosts;
import dev.stackroll.protocol.exceptionless.EventReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostBodyTest {
  private static final String TWO = "[{'message':'a'},{'message':'b'}]";

  @ParameterizedTest
  @ValueSource(
      strings = {
        TWO,
        "\uFEFF \r\n" + TWO,
        "{'message':'a'}\r\n\r\n{'message':'b'}\r\n",
        "[{'message':'a'}]\n[{'message':'b'}]",
        "\uFEFF  a \r\n\r\n\tb"
      })
  void everyFormOfBodyGivesTheSameEvents(String body) {
    assertThat(post(body).messages()).containsExactly("a", "b");
    assertThat(post(body).events()).isEqualTo(post(TWO).events());
  }

  @Test
  void gzipAndBothFormsOfDeflateAreInflated() throws IOException {
    assertThat(post(gzip(bytes(TWO), 1), " GZIP").messages()).containsExactly("a", "b");
    assertThat(post(deflate(false), "deflate").messages()).containsExactly("a", "b");
    assertThat(post(deflate(true), "deflate").messages()).containsExactly("a", "b");
  }

  @Test
  void compressedDataThatIsCutAnywhereIsRefused() throws IOException {
    for (var each :
        List.of(
            entry("gzip", gzip(bytes(TWO), 1)),
            entry("deflate", deflate(false)),
            entry("deflate", deflate(true)))) {
      for (int length = 0; length < each.getValue().length; length++) {
        byte[] cut = Arrays.copyOf(each.getValue(), length);
        assertThat(refusal(() -> post(cut, each.getKey())).code())
            .isEqualTo(Problem.Code.INVALID_BODY);
      }
    }
  }

  @Test
  void aWrongChecksumIsRefused() throws IOException {
    byte[] body = gzip(bytes(TWO), 1);
    body[body.length - 6]++;
    assertThat(refusal(() -> post(body, "gzip"))).hasMessageContaining("damaged");
  }

  @Test
  void anUnknownEncodingIsNamed() {
    Problem problem = refusal(() -> post(bytes(TWO), "compress"));
    assertThat(problem.code()).isEqualTo(Problem.Code.UNSUPPORTED_MEDIA_TYPE);
    assertThat(problem).hasMessageContaining("'compress'");
  }

  @Test
  void undeclaredGzipAndUtf16AreRefusedAndNotStoredAsLogLines() throws IOException {
    for (byte[] body :
        List.of(gzip(bytes(TWO), 1), ("\uFEFF" + TWO).getBytes(UTF_16LE), TWO.getBytes(UTF_16BE))) {
      assertThat(refusal(() -> post(body, null)))
          .hasMessageContainingAll("UTF-8 text", "Content-Encoding", "Content-Type");
    }
  }

  @Test
  void theCharsetIsHonoured() {
    byte[] body = "{\"message\":\"café\"}".getBytes(ISO_8859_1);
    var submission =
        new Submission(body, null, ISO_8859_1, TestPosts.ARRIVAL, TestPosts.ZONE, null, null);
    assertThat(post(TestPosts.READER, submission).messages()).containsExactly("café");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "\uFEFF"})
  void anEmptyBodyIsRefused(String body) {
    assertThat(refusal(() -> post(body))).hasMessageContaining("empty");
  }

  @Test
  void brokenJsonIsRefusedWithItsPosition() {
    Problem problem = refusal(() -> post("{'message':'é'}\n{'message' 'b'}"));
    assertThat(problem.code()).isEqualTo(Problem.Code.INVALID_BODY);
    assertThat(problem).hasMessageContaining("line 2, column 12");
    assertThat(problem.position()).isEqualTo(27);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 3_990, 9_000, 1_000_000})
  void positionsStayTrueAfterLongTokens(int length) {
    String before =
        "{'"
            + "k".repeat(length)
            + "':'"
            + "\\u00e9\\\\".repeat(length)
            + "','n':"
            + "1".repeat(length)
            + " ";
    assertThat(refusal(() -> post(before + "?}")).position()).isEqualTo(before.length());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'message':'a'}",
        "{'message':'a",
        "{'value':NaN}",
        "{'a':[1}",
        "{}}",
        "{/**/}",
        "[1,"
      })
  void aRefusalSpeaksOfTheBodyAndNotOfTheParser(String body) {
    Problem problem = refusal(() -> post(body));
    assertThat(problem.position()).isBetween(0, body.length());
    assertThat(problem.getMessage()).contains("line 1").doesNotContain("Feature", "Source");
  }

  @Test
  void entriesThatAreNoEventsAreRejectedAndTheirNeighboursSurvive() {
    TestPosts.Result result = post("[{'message':'a'},7,null,[{'message':'x'}],{},{'message':'b'}]");
    assertThat(result.messages()).containsExactly("a", "b");
    assertThat(result.indexes()).containsExactly(0, 5);
    assertThat(result.rejections()).extracting(RejectedEntry::index).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aGzipBombIsRefusedAtTheLimit() throws IOException {
    byte[] bomb = gzip(bytes("a".repeat(1 << 20)), 1024);
    Problem problem = refusal(() -> post(bomb, "gzip"));
    assertThat(problem.code()).isEqualTo(Problem.Code.TOO_LARGE);
    assertThat(problem).hasMessageContaining("33554432 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "{'data':", "{'idx':[", "{'inner':"})
  void nesting100000DeepIsRefused(String level) {
    Problem problem = refusal(() -> post("{'@error':" + level.repeat(100_000)));
    assertThat(problem.code()).isEqualTo(Problem.Code.INVALID_BODY);
    assertThat(problem).hasMessageContaining("100 levels");
  }

  @Test
  void aBodyExactlyAtEachLimitIsAccepted() {
    var reader = new EventReader(new BodyLimits(20, 3, 2));
    Function<String, TestPosts.Result> post =
        body -> post(reader, TestPosts.submission(bytes(body), null));
    assertThat(post.apply("x".repeat(20)).events()).hasSize(1);
    assertThat(refusal(() -> post.apply("x".repeat(21)))).hasMessageContaining("20 bytes");
    assertThat(post.apply("{'a':[[1]]}").events()).hasSize(1);
    assertThat(refusal(() -> post.apply("{'a':[[[1]]]}"))).hasMessageContaining("3 levels");
    assertThat(post.apply("a\nb").events()).hasSize(2);
    assertThat(refusal(() -> post.apply("a\nb\nc"))).hasMessageContaining("2 events");
    assertThat(refusal(() -> post.apply("[1,2,3]"))).hasMessageContaining("2 events");
  }

  /** Members of a gzip file follow one another, so a huge one is cheap to make. */
  private static byte[] gzip(byte[] content, int times) throws IOException {
    var member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(content);
    }
    var all = new ByteArrayOutputStream();
    for (int i = 0; i < times; i++) {
      member.writeTo(all);
    }
    return all.toByteArray();
  }

  private static byte[] deflate(boolean raw) throws IOException {
    var deflated = new ByteArrayOutputStream();
    var deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, raw);
    try (OutputStream out = new DeflaterOutputStream(deflated, deflater)) {
      out.write(bytes(TWO));
    }
    deflater.end();
    return deflated.toByteArray();
  }
}

package dev.stackroll.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the server answered. */
public record ApiReply(int status, HttpHeaders headers, String body) {
  private static final Pattern LINK = Pattern.compile("<([^>]*)>; rel=\"(\\w+)\"");

  public ApiReply expect(int expected) {
    assertThat(status).as(() -> Text.truncate(body, 1_000)).isEqualTo(expected);
    return this;
  }

  /** Checks that this is a whole problem document, and gives its message. */
  public String problem(int expectedStatus, String code) {
    expect(expectedStatus);
    assertThat(header("Content-Type")).contains("application/problem+json");
    assertThat(text("code")).as(body).isEqualTo(code);
    assertThat(text("type")).isEqualTo("urn:stackroll:problem:" + code);
    assertThat(json().required("status").intValue()).isEqualTo(expectedStatus);
    assertThat(text("instance")).isNotEmpty();
    return text("title");
  }

  public JsonNode json() {
    return Json.read(body);
  }

  public String text(String field) {
    return json().required(field).asText();
  }

  public List<JsonNode> rows() {
    return expect(200).json().valueStream().toList();
  }

  /** One field of every row, as text. */
  public List<String> column(String field) {
    return rows().stream().map(row -> row.required(field).asText()).toList();
  }

  public Optional<String> header(String name) {
    return headers.firstValue(name);
  }

  public Optional<String> link(String relation) {
    return LINK.matcher(String.join(", ", headers.allValues("Link")))
        .results()
        .filter(link -> link.group(2).equals(relation))
        .map(link -> link.group(1))
        .findFirst();
  }

  /** Each row of an analytics answer as its dimensions and values, with spaces between them. */
  public static List<String> lines(JsonNode reply) {
    return reply
        .required("rows")
        .valueStream()
        .map(
            row ->
                Stream.concat(row.get("dimensions").valueStream(), row.get("values").valueStream())
                    .map(JsonNode::asText)
                    .collect(Collectors.joining(" ")))
        .toList();
  }
}

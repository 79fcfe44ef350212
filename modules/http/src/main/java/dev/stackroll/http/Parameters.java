package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.stackroll.filter.Zones;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URLEncoder;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The query of a URL. Its text is made storable as an event's is, so that the two compare. */
final class Parameters {
  /** Far more than any route reads. */
  private static final int MAX_NAMES = 256;

  private final Map<String, List<String>> values;

  private Parameters(Map<String, List<String>> values) {
    this.values = values;
  }

  static Parameters of(String uri) {
    Map<String, List<String>> values;
    try {
      // A semicolon is ordinary text here, as it can be in a filter.
      values =
          QueryStringDecoder.builder()
              .semicolonIsNormalChar(true)
              .maxParams(MAX_NAMES + 1)
              .build(withRawBytesDecoded(uri))
              .parameters();
    } catch (IllegalArgumentException badEscape) {
      throw new Problem(
          INVALID_REQUEST, "The URL's query cannot be read. Write a percent sign as %25.");
    }
    if (values.values().stream().mapToInt(List::size).sum() > MAX_NAMES) {
      throw new Problem(
          INVALID_REQUEST, "A URL holds at most %d parameters. Send fewer.".formatted(MAX_NAMES));
    }
    return new Parameters(values);
  }

  /** From the fields of a JSON object, each a string or a number. */
  static Parameters of(Form form) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> field : form.json().properties()) {
      JsonNode value = field.getValue();
      if (value.isTextual() || value.isNumber()) {
        values.put(field.getKey(), List.of(value.asText()));
      } else if (!value.isNull()) {
        throw Refusal.ofField(
            field.getKey(), "The field %s must be a string or a number.".formatted(field.getKey()));
      }
    }
    return new Parameters(values);
  }

  /** Some clients, curl among them, send UTF-8 unescaped; it arrives one byte to a character. */
  private static String withRawBytesDecoded(String uri) {
    return new String(uri.getBytes(ISO_8859_1), UTF_8);
  }

  /** The value under any of these spellings of one name, in any case. A blank value is none. */
  Optional<String> find(String... spellings) {
    List<String> given = given(spellings);
    if (given.size() > 1) {
      throw new Problem(
          INVALID_REQUEST,
          "The parameter %s is given more than once. Send one value.".formatted(spellings[0]));
    }
    return given.stream().findFirst().map(Text::storable);
  }

  /** As they were sent. */
  Set<String> names() {
    return values.keySet();
  }

  /** Of a name that may be repeated. */
  List<String> all(String... spellings) {
    return given(spellings).stream().map(Text::storable).toList();
  }

  private List<String> given(String... spellings) {
    return values.entrySet().stream()
        .filter(entry -> Arrays.stream(spellings).anyMatch(entry.getKey()::equalsIgnoreCase))
        .flatMap(entry -> entry.getValue().stream())
        .filter(value -> !value.isBlank())
        .distinct()
        .toList();
  }

  /** Null unless the caller names one. */
  @Nullable ZoneId zone() {
    return Zones.parse(find("time_zone").orElse(null), find("offset").orElse(null)).orElse(null);
  }

  /** The cursor of a list that pages by the ids of that kind of row. */
  Optional<Long> afterId(String kind) {
    return find("after")
        .map(
            text ->
                Optional.ofNullable(Longs.tryParse(text))
                    .orElseThrow(
                        () ->
                            new Problem(
                                Problem.Code.MALFORMED_CURSOR,
                                "The cursor %s is not a %s's id. Follow the Link header."
                                    .formatted(Text.quoted(text), kind))));
  }

  Optional<Integer> number(String name, int least, int most) {
    return find(name)
        .map(
            text ->
                Optional.ofNullable(Ints.tryParse(text.strip()))
                    .filter(number -> number >= least && number <= most)
                    .orElseThrow(
                        () ->
                            new Problem(
                                INVALID_REQUEST,
                                "The parameter %s must be a whole number from %d to %d."
                                    .formatted(name, least, most))));
  }

  /** The values of a repeated name are joined by commas. */
  void forEach(BiConsumer<String, String> action) {
    values.forEach((name, all) -> action.accept(name, String.join(",", all)));
  }

  /** These parameters as a query, with the cursor exchanged for another. */
  String withCursor(String name, String cursor) {
    Stream<String> kept =
        values.entrySet().stream()
            .filter(entry -> !Set.of("before", "after").contains(Text.lower(entry.getKey())))
            .flatMap(entry -> entry.getValue().stream().map(value -> pair(entry.getKey(), value)));
    return Stream.concat(kept, Stream.of(pair(name, cursor))).collect(Collectors.joining("&"));
  }

  private static String pair(String name, String value) {
    return URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8);
  }
}

package dev.stackroll.api.operation;

import com.google.common.base.CharMatcher;
import dev.stackroll.api.json.ApiJson;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reply with more to say than a record can: a header, another status, or a file in place of JSON.
 *
 * @param <T> the record that the OpenAPI document describes as the reply's JSON
 * @param status 0 stands for the route's status of success
 * @param body a {@code T}, {@link Bytes} or a {@link FileDownload}
 */
public record Reply<T>(int status, List<Map.Entry<String, String>> headers, @Nullable Object body) {
  public static final String WARNING_HEADER = "X-Stackroll-Warning";

  /** A body that is already written. */
  public record Bytes(String contentType, Buffer content) {}

  public static <T> Reply<T> of(T body) {
    return new Reply<>(0, List.of(), body);
  }

  public static <T> Reply<T> empty() {
    return new Reply<>(0, List.of(), null);
  }

  public static <T> Reply<T> ofBytes(String contentType, byte[] content) {
    return new Reply<>(0, List.of(), new Bytes(contentType, Buffer.buffer(content)));
  }

  /** Writes the JSON at once, on the caller's thread. */
  public static <T> Reply<T> ofJson(Object body) {
    return ofBytes("application/json", ApiJson.bytes(body));
  }

  public Reply<T> withStatus(int other) {
    return new Reply<>(other, headers, body);
  }

  public Reply<T> withHeader(String name, String value) {
    List<Map.Entry<String, String>> all = new ArrayList<>(headers);
    all.add(Map.entry(name, value));
    return new Reply<>(status, all, body);
  }

  /** A header can carry only printable ASCII, so any other character becomes a question mark. */
  public Reply<T> withMessageInHeader(String name, String message) {
    return withHeader(name, CharMatcher.inRange(' ', '~').negate().replaceFrom(message, '?'));
  }

  public Reply<T> withWarnings(List<String> warnings) {
    return warnings.isEmpty()
        ? this
        : withMessageInHeader(WARNING_HEADER, String.join(" ", warnings));
  }

  /** Spells one link of a {@code Link} header. */
  public static String link(String relation, String url) {
    return "<" + url + ">; rel=\"" + relation + "\"";
  }
}

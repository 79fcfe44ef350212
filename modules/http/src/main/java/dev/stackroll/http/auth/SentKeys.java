package dev.stackroll.http.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.stackroll.api.json.QueryParameters;
import dev.stackroll.model.Text;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Finds the key or token in a request, wherever an Exceptionless client may put it. */
public final class SentKeys {
  public static final List<String> PARAMETERS = List.of("access_token", "api_key", "apikey");

  private SentKeys() {}

  public static boolean isKeyParameter(String name) {
    return name.equalsIgnoreCase("key") || PARAMETERS.stream().anyMatch(name::equalsIgnoreCase);
  }

  static Optional<String> of(HttpServerRequest request, QueryParameters parameters) {
    return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
        .flatMap(SentKeys::ofHeader)
        .or(() -> parameters.find(PARAMETERS.toArray(String[]::new)))
        .or(() -> parameters.find("key"));
  }

  public static Optional<String> ofHeader(String header) {
    List<String> words = Splitter.on(' ').omitEmptyStrings().limit(2).splitToList(header);
    if (words.size() < 2) {
      return Optional.empty();
    }
    return switch (Text.lower(words.get(0))) {
      case "bearer", "token" -> Optional.of(words.get(1).strip());
      case "basic" -> ofBasic(words.get(1).strip());
      default -> Optional.empty();
    };
  }

  /**
   * Takes {@code client:KEY}, {@code KEY:x-oauth-basic} or {@code KEY:}. Other pairs are meant for
   * a proxy.
   */
  private static Optional<String> ofBasic(String encoded) {
    String decoded;
    try {
      decoded = new String(Base64.getDecoder().decode(encoded), UTF_8);
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
    List<String> pair = Splitter.on(':').limit(2).splitToList(decoded);
    String user = pair.get(0);
    String password = pair.size() < 2 ? "" : pair.get(1);
    if (user.equalsIgnoreCase("client")) {
      return Optional.of(password);
    }
    return password.isEmpty() || password.equalsIgnoreCase("x-oauth-basic")
        ? Optional.of(user)
        : Optional.empty();
  }
}

package dev.stackroll.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The named parts, in order, that make two events the same problem. */
public record Signature(Map<String, String> parts) {
  private static final int HASH_DIGITS = 40;

  public Signature {
    parts = Collections.unmodifiableMap(new LinkedHashMap<>(parts));
  }

  /**
   * Gives 40 hex digits. Each name and value is hashed with its length, so that two different
   * signatures cannot run together into the same bytes.
   */
  public String hash() {
    Hasher hasher = Hashing.sha256().newHasher();
    parts.forEach(
        (name, value) -> {
          for (String text : List.of(name, value)) {
            byte[] bytes = text.getBytes(UTF_8);
            hasher.putInt(bytes.length).putBytes(bytes);
          }
        });
    return hasher.hash().toString().substring(0, HASH_DIGITS);
  }

  /** Gives a copy in which the value of each part with a chosen name is edited. */
  public Signature withValues(Predicate<String> chosen, UnaryOperator<String> edit) {
    Map<String, String> edited = new LinkedHashMap<>(parts);
    edited.replaceAll((name, value) -> chosen.test(name) ? edit.apply(value) : value);
    return new Signature(edited);
  }

  /** Gives the stored form, in which names and values alternate. */
  public String[] toArray() {
    return parts.entrySet().stream()
        .flatMap(part -> Stream.of(part.getKey(), part.getValue()))
        .toArray(String[]::new);
  }

  public static Signature fromArray(String[] namesAndValues) {
    Map<String, String> parts = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      parts.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return new Signature(parts);
  }
}

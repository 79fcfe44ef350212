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

/** What makes two events the same problem: named parts, in order. */
public record Signature(Map<String, String> parts) {
  private static final int HASH_DIGITS = 40;

  public Signature {
    parts = Collections.unmodifiableMap(new LinkedHashMap<>(parts));
  }

  /** 40 hex digits. Each name and value is hashed with its length, so no two lists run together. */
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

  /** The same parts, with the values of the chosen ones edited. */
  public Signature withValues(Predicate<String> chosen, UnaryOperator<String> edit) {
    Map<String, String> edited = new LinkedHashMap<>(parts);
    edited.replaceAll((name, value) -> chosen.test(name) ? edit.apply(value) : value);
    return new Signature(edited);
  }
}

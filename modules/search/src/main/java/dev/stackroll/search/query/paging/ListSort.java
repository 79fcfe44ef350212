package dev.stackroll.search.query.paging;

import static java.util.stream.Collectors.joining;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.Map;

/**
 * The order of a list.
 *
 * @param name as the caller spelt it, without the sign
 * @param key what the name stands for
 */
public record ListSort<K>(String name, K key, boolean descending) {
  public static <K> ListSort<K> parse(String text, String defaultSort, Map<String, K> keys) {
    String signed = text.isBlank() ? defaultSort : Text.lower(text.strip());
    String name = signed.replaceFirst("^[-+]", "");
    K key = keys.get(name);
    if (key == null) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "This list cannot be sorted by %s. Use one of %s, with - in front for descending."
              .formatted(
                  Text.quoted(text), keys.keySet().stream().sorted().collect(joining(", "))));
    }
    return new ListSort<>(name, key, signed.startsWith("-"));
  }

  String signedName() {
    return descending ? "-" + name : name;
  }
}

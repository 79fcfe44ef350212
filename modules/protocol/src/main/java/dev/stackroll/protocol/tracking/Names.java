package dev.stackroll.protocol.tracking;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Doubles;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.secrets.SecretText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Normalises what senders call things, before anything is routed or hashed. */
final class Names {
  /** Starts the names of the events and values that Stackroll makes itself. */
  private static final String RESERVED = "$";

  /** Longer numbers take quadratic time to convert. */
  private static final int MAX_NUMBER_CHARS = 100;

  private static final CharMatcher CONTROL = CharMatcher.javaIsoControl();

  /** The standard dimensions that a sender may supply. */
  private static final Set<String> STANDARD =
      Stream.of(
              Dimensions.OF_PAGE,
              Dimensions.OF_SESSION,
              List.of(Dimensions.RELEASE, Dimensions.ENVIRONMENT))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());

  private Names() {}

  static String name(String sent) {
    return tidy(CONTROL.removeFrom(sent), Hit.MAX_NAME_LENGTH);
  }

  static String dimensionValue(String sent, int maxLength) {
    return tidy(CONTROL.replaceFrom(sent, ' '), maxLength);
  }

  private static String tidy(String text, int maxLength) {
    return SecretText.cut(Text.storable(text.strip()), maxLength).stripTrailing();
  }

  static String event(@Nullable String sent) {
    String name = name(Strings.nullToEmpty(sent));
    if (name.isEmpty()) {
      throw Fields.invalid("The event has no name. Give it one, such as pageview.");
    }
    if (name.startsWith(RESERVED)) {
      throw Fields.invalid(
          "The name %s starts with $, which is reserved. Choose another."
              .formatted(Text.quoted(name)));
    }
    return name;
  }

  /** A dimension's name in filters. */
  static String stored(String name) {
    return STANDARD.contains(name) ? name : Dimensions.CUSTOM + name;
  }

  /** The usable ones in their order, each under the name that {@code storedAs} gives it. */
  static Map<String, String> dimensions(Map<String, String> sent, UnaryOperator<String> storedAs) {
    Map<String, String> dimensions = new LinkedHashMap<>();
    sent.forEach(
        (sentName, value) -> {
          String name = name(sentName);
          if (!name.isEmpty() && !name.contains(",")) {
            dimensions.put(storedAs.apply(name), value);
          }
        });
    dimensions.remove(Dimensions.ENTRY_PAGE);
    return dimensions;
  }

  /** For a sender who reads the reply, and can mend a value that is no number. */
  static Map<String, Double> checkedValues(Map<String, String> sent) {
    sent.forEach(
        (name, text) -> {
          if (!text.isBlank() && number(text) == null) {
            throw Fields.invalid(
                "The value %s is %s, which is no number. Write it as 12.5, or send it as a dimension."
                    .formatted(Text.quoted(name), Text.quoted(text)));
          }
        });
    return values(sent);
  }

  private static @Nullable Double number(String text) {
    return text.length() > MAX_NUMBER_CHARS ? null : Doubles.tryParse(text.strip());
  }

  /** The usable ones in their order. */
  static Map<String, Double> values(Map<String, String> sent) {
    Map<String, Double> values = new LinkedHashMap<>();
    sent.forEach(
        (sentName, text) -> {
          String name = name(sentName);
          Double number = number(text);
          if (!name.isEmpty()
              && !name.startsWith(RESERVED)
              && number != null
              && Double.isFinite(number)) {
            values.put(name, number);
          }
        });
    return values;
  }
}

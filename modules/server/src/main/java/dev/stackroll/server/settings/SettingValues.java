package dev.stackroll.server.settings;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the text of settings. The environment wins over the file, and a blank counts as unset. */
final class SettingValues {
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9}) ?([A-Za-z]*)");
  private static final Map<String, Long> BYTES_PER_UNIT =
      Map.of("", 1L, "B", 1L, "KiB", 1L << 10, "MiB", 1L << 20, "GiB", 1L << 30);
  private static final Map<String, Long> MILLIS_PER_UNIT =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L);
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();
  private static final String ENCODED_URL = "a URL, with special characters percent-encoded";

  /** After a bare /, ? or # in a password, its parts would be logged as the host and the path. */
  private static final Pattern AT_SIGN_AFTER_HOST = Pattern.compile("[^/]*+//[^/?#]*+[/?#].*@");

  private final Map<Setting, String> file;
  private final Map<String, String> environment;

  SettingValues(Map<Setting, String> file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
  }

  @Nullable String optionalText(Setting setting) {
    return Stream.of(environment.get(setting.variable()), file.get(setting), setting.defaultText())
        .filter(value -> value != null && !value.isBlank())
        .map(String::strip)
        .findFirst()
        .orElse(null);
  }

  /** A default in the file does not count as chosen, since the example file spells them all out. */
  boolean isChosen(Setting setting) {
    return !environment.getOrDefault(setting.variable(), "").isBlank()
        || !Objects.equals(optionalText(setting), setting.defaultText());
  }

  boolean isSet(Setting setting) {
    return optionalText(setting) != null;
  }

  List<String> list(Setting setting) {
    return COMMAS.splitToList(Strings.nullToEmpty(optionalText(setting)));
  }

  String text(Setting setting) {
    return requireNonNull(optionalText(setting), setting.key());
  }

  int integer(Setting setting, int least, int most) {
    Integer value = Ints.tryParse(text(setting));
    if (value == null || value < least || value > most) {
      throw setting.mustBe("a whole number from %d to %d".formatted(least, most));
    }
    return value;
  }

  /** The bounds are spelt as the setting is. */
  long bytes(Setting setting, String least, String most) {
    return boundedAmount(setting, BYTES_PER_UNIT, least, most, "a size in B, KiB, MiB or GiB");
  }

  Duration duration(Setting setting, String least, String most) {
    return Duration.ofMillis(
        boundedAmount(setting, MILLIS_PER_UNIT, least, most, "a time in ms, s or m"));
  }

  private long boundedAmount(
      Setting setting, Map<String, Long> units, String least, String most, String kind) {
    long lowest = amount(least, units).orElseThrow();
    long highest = amount(most, units).orElseThrow();
    return amount(text(setting), units)
        .filter(value -> value >= lowest && value <= highest)
        .orElseThrow(() -> setting.mustBe("%s, from %s to %s".formatted(kind, least, most)));
  }

  private static Optional<Long> amount(String text, Map<String, Long> units) {
    Matcher amount = AMOUNT.matcher(text);
    return amount.matches()
        ? Optional.ofNullable(units.get(amount.group(2)))
            .map(unit -> unit * Long.parseLong(amount.group(1)))
        : Optional.empty();
  }

  @Nullable URI optionalUrl(Setting setting) {
    String text = optionalText(setting);
    if (text != null && AT_SIGN_AFTER_HOST.matcher(text).lookingAt()) {
      throw setting.mustBe(ENCODED_URL);
    }
    try {
      return text == null ? null : new URI(text);
    } catch (URISyntaxException e) {
      throw setting.mustBe(ENCODED_URL);
    }
  }
}

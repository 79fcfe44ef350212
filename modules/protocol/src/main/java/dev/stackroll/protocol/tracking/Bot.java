package dev.stackroll.protocol.tracking;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.visitors.UserAgentParser;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A program that is not counted as a visitor. The file {@code bots.txt} lists the known ones. */
record Bot(String name, String category) {
  /** An unknown bot names itself with a version or a link. The phone CUBOT X30 has neither. */
  private static final Pattern SELF_NAMED =
      Pattern.compile(
          "(?<![\\w.-])([\\w.-]{0,60}?(?:bot|crawler|spider|scraper|fetcher))(?:/v?\\d|\\b(?=.*https?://))",
          Pattern.CASE_INSENSITIVE);

  private static final CharMatcher END_OF_PRODUCT_NAME = CharMatcher.anyOf("/ (;");

  /** The first match wins, so the map keeps the file's order. */
  private static final Map<String, Bot> BY_LOWER_CASE_TOKEN = load();

  static @Nullable Bot detect(String agent) {
    String lower = Text.lower(agent);
    for (Map.Entry<String, Bot> known : BY_LOWER_CASE_TOKEN.entrySet()) {
      if (lower.contains(known.getKey())) {
        return known.getValue();
      }
    }
    Matcher selfNamed = SELF_NAMED.matcher(agent);
    if (selfNamed.find()) {
      return new Bot(selfNamed.group(1), "Other");
    }
    return UserAgentParser.isBrowser(agent)
        ? null
        : new Bot(Splitter.on(END_OF_PRODUCT_NAME).split(agent).iterator().next(), "Scripts");
  }

  private static Map<String, Bot> load() {
    Map<String, Bot> known = new LinkedHashMap<>();
    for (List<String> row : ResourceTables.read("bots.txt")) {
      for (String token : Splitter.on(", ").split(row.get(1))) {
        known.put(
            Text.lower(token), new Bot(CharMatcher.is('/').trimTrailingFrom(token), row.get(0)));
      }
    }
    return known;
  }
}

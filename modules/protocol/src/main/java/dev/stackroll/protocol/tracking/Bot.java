package dev.stackroll.protocol.tracking;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.UserAgents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A program that is no visitor. The file {@code bots.txt} lists the known ones. */
record Bot(String name, String category) {
  /** A product that calls itself one, with a version or a link. The phone CUBOT X30 has neither. */
  private static final Pattern SELF_NAMED =
      Pattern.compile(
          "(?<![\\w.-])([\\w.-]{0,60}?(?:bot|crawler|spider|scraper|fetcher))(?:/v?\\d|\\b(?=.*https?://))",
          Pattern.CASE_INSENSITIVE);

  private static final CharMatcher ENDS_PRODUCT = CharMatcher.anyOf("/ (;");

  /** By lower-case token, in the file's order. */
  private static final Map<String, Bot> KNOWN = load();

  static @Nullable Bot of(String agent) {
    String lower = Text.lower(agent);
    for (Map.Entry<String, Bot> known : KNOWN.entrySet()) {
      if (lower.contains(known.getKey())) {
        return known.getValue();
      }
    }
    Matcher selfNamed = SELF_NAMED.matcher(agent);
    if (selfNamed.find()) {
      return new Bot(selfNamed.group(1), "Other");
    }
    return UserAgents.isOfBrowser(agent)
        ? null
        : new Bot(Splitter.on(ENDS_PRODUCT).split(agent).iterator().next(), "Scripts");
  }

  private static Map<String, Bot> load() {
    Map<String, Bot> known = new LinkedHashMap<>();
    for (List<String> row : Tables.read("bots.txt")) {
      for (String token : Splitter.on(", ").split(row.get(1))) {
        known.put(
            Text.lower(token), new Bot(CharMatcher.is('/').trimTrailingFrom(token), row.get(0)));
      }
    }
    return known;
  }
}

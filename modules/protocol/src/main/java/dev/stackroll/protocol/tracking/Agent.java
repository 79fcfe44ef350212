package dev.stackroll.protocol.tracking;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.UserAgents;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import ua_parser.OS;
import ua_parser.UserAgent;

/**
 * What a User-Agent says to analytics. A name or a version that it does not give is empty.
 *
 * @param bot null for a person
 */
record Agent(
    @Nullable Bot bot,
    String browser,
    String browserVersion,
    String os,
    String osVersion,
    String device) {
  /** Parsing takes a hundred times as long as the rest of an event. The weight is about bytes. */
  private static final int MAX_CACHED_WEIGHT = 8 << 20;

  private static final int ENTRY_WEIGHT = 256;

  /** The device has its own dimension, so Chrome is one browser on all of them. */
  private static final Pattern EDITION =
      Pattern.compile("^Mobile | (?:Mobile|iOS|WebView|UI/WKWebView)\\b");

  private static final Map<String, String> RENAMED =
      Map.of("Other", "", "IE", "Internet Explorer", "Mac OS X", "macOS");
  private static final Pattern TABLET = Pattern.compile("ipad|tablet(?! pc)|kindle|silk/|playbook");
  private static final Pattern MOBILE =
      Pattern.compile("mobi|iphone|ipod|windows phone|opera mini");

  private static final LoadingCache<String, Agent> CACHE =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CACHED_WEIGHT)
          .<String, Agent>weigher((text, agent) -> ENTRY_WEIGHT + text.length())
          .executor(Runnable::run)
          .build(Agent::parse);

  /** The text is as {@link Who} holds it. */
  static Agent of(String text) {
    return CACHE.get(text);
  }

  private static Agent parse(String text) {
    Bot bot = Bot.of(text);
    if (bot != null) {
      return new Agent(bot, "", "", "", "", "");
    }
    UserAgent browser = UserAgents.SHARED.parser().parseUserAgent(text);
    OS os = UserAgents.SHARED.parser().parseOS(text);
    return new Agent(
        null,
        renamed(EDITION.matcher(browser.family).replaceAll("")),
        UserAgents.version(browser.major),
        renamed(os.family),
        UserAgents.version(os.major, os.minor),
        device(Text.lower(text)));
  }

  private static String renamed(String family) {
    return RENAMED.getOrDefault(family, family);
  }

  private static String device(String text) {
    if (TABLET.matcher(text).find()) {
      return "Tablet";
    } else if (MOBILE.matcher(text).find()) {
      return "Mobile";
    }
    return text.contains("android") ? "Tablet" : "Desktop";
  }
}

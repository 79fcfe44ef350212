package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import ua_parser.Client;
import ua_parser.Parser;

/** Names the browser, system and device behind a request's User-Agent. */
public final class UserAgents {
  /** Loading the patterns is slow, so a process does it once. */
  public static final UserAgents SHARED = new UserAgents();

  /** Real agents are far shorter, and the parser's patterns are slow on long text. */
  static final int MAX_CHARS = 1_024;

  /** Parsing runs hundreds of patterns, while most traffic comes from few agents. */
  private static final int MAX_CACHED = 10_000;

  /** Otherwise one post of made-up agents could hold a thread for minutes. */
  private static final int MAX_PER_POST = 1_000;

  private static final String UNKNOWN = "Other";
  private static final String BOT = "Spider";

  private final Parser parser = new Parser();
  private final LoadingCache<String, ObjectNode> cache =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).executor(Runnable::run).build(this::parse);

  private UserAgents() {}

  public Parser parser() {
    return parser;
  }

  /** What {@link #describe} adds. */
  public ObjectNode facts(String agent) {
    return cache.get(agent).deepCopy();
  }

  /** Whether it has the form of a browser's, and not that of a library's. */
  public static boolean isOfBrowser(String agent) {
    return agent.startsWith("Mozilla/")
        || agent.startsWith("Opera/")
        || agent.contains("AppleWebKit");
  }

  /** The leading parts that are known, with dots between them. */
  public static String version(@Nullable String... parts) {
    return Arrays.stream(parts).takeWhile(UserAgents::isKnown).collect(Collectors.joining("."));
  }

  /**
   * Adds to the {@code data} of an {@code @request} whatever its sender did not supply.
   *
   * @param inPost the agents met so far in the same post, to which this one is added
   */
  void describe(JsonNode request, Set<String> inPost, Notes notes) {
    String agent = request.path("user_agent").textValue();
    if (agent == null) {
      return;
    }
    agent = Text.cut(agent, MAX_CHARS);
    if (inPost.size() == MAX_PER_POST && !inPost.contains(agent)) {
      notes.add(
          "The post had over " + MAX_PER_POST + " user agents, so this one names no browser.");
      return;
    }
    inPost.add(agent);
    cache.get(agent).forEachEntry(request.withObjectProperty("data")::putIfAbsent);
  }

  private ObjectNode parse(String agent) {
    Client client = parser.parse(agent);
    var browser = client.userAgent;
    ObjectNode facts = Json.object();
    putProduct(facts, "@browser", browser.family, browser.major, browser.minor, browser.patch);
    putProduct(facts, "@os", client.os.family, client.os.major, client.os.minor, client.os.patch);
    boolean bot = BOT.equals(client.device.family);
    if (!bot && isKnown(client.device.family)) {
      put(facts, "@device", client.device.family);
    }
    return facts.put("@is_bot", bot);
  }

  private static void putProduct(ObjectNode facts, String key, String family, String... version) {
    if (isKnown(family)) {
      put(facts, key, family);
      if (isKnown(version[0])) {
        put(facts, key + "_version", version(version));
        put(facts, key + "_major_version", version[0]);
      }
    }
  }

  private static boolean isKnown(@Nullable String name) {
    return name != null && !name.isBlank() && !name.equals(UNKNOWN);
  }

  private static void put(ObjectNode facts, String key, String text) {
    facts.put(key, Text.storable(Text.cut(text, EventSchema.NAME_CHARS)));
  }
}

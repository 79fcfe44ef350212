package dev.stackroll.model.analytics;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The names of dimensions. They are the same in filters, definitions and both stores. */
public final class Dimensions {
  public static final String PAGE = "page";
  public static final String HOSTNAME = "hostname";
  public static final String ENTRY_PAGE = "entry_page";
  public static final String ENTRY_RELEASE = "entry_release";
  public static final String SOURCE = "source";
  public static final String REFERRER = "referrer";
  public static final String CHANNEL = "channel";
  public static final String STACK = "stack";
  public static final String RELEASE = "release";
  public static final String ENVIRONMENT = "environment";

  /** This prefix comes before the name of a sender's own dimension. */
  public static final String CUSTOM_PREFIX = "dimensions.";

  /**
   * This marks a hit whose visitor is back from a sign-in or payment page. The mark goes as far as
   * the hit's session, and is never stored with the hit.
   */
  public static final String BACK_FROM_DETOUR = "$back_from_detour";

  /** These are read from a link's campaign parameters, and stored in lower case. */
  public static final List<String> OF_CAMPAIGN =
      List.of("utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content");

  /** These say where a visitor came from. */
  public static final List<String> OF_ATTRIBUTION =
      Stream.concat(Stream.of(SOURCE, REFERRER, CHANNEL), OF_CAMPAIGN.stream()).toList();

  /** A session takes these from its opening event, and stamps them on all later ones. */
  public static final List<String> OF_SESSION =
      Stream.of(
              List.of(ENTRY_PAGE, ENTRY_RELEASE),
              OF_ATTRIBUTION,
              List.of("country", "region", "city"),
              List.of("browser", "browser_version", "os", "os_version", "device"))
          .flatMap(List::stream)
          .toList();

  public static final List<String> OF_PAGE = List.of(PAGE, HOSTNAME);
  public static final List<String> OF_STACK = List.of(STACK, RELEASE, ENVIRONMENT);

  /** The dimension {@code event} holds the name that the bot's event originally had. */
  public static final List<String> OF_BOT = List.of("bot", "bot_category", "event");

  public static final List<String> STANDARD =
      Stream.of(OF_PAGE, OF_SESSION, OF_STACK, OF_BOT).flatMap(List::stream).toList();

  private static final Set<String> SESSION_NAMES = Set.copyOf(OF_SESSION);
  private static final Map<String, String> INTERNED = Maps.toMap(STANDARD, name -> name);

  private Dimensions() {}

  public static boolean isOfSession(String name) {
    return SESSION_NAMES.contains(name);
  }

  public static boolean holdsReleases(String name) {
    return name.equals(RELEASE) || name.equals(ENTRY_RELEASE);
  }

  /** Gives the constant for a standard name, which saves memory and makes comparisons quick. */
  public static String intern(String name) {
    return INTERNED.getOrDefault(name, name);
  }

  public static boolean isCustom(String name) {
    return name.startsWith(CUSTOM_PREFIX);
  }
}

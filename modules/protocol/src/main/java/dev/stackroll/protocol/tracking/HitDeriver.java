package dev.stackroll.protocol.tracking;

import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.tracking.TrackingOptions.PlacePrecision;
import dev.stackroll.protocol.visitors.Bot;
import dev.stackroll.protocol.visitors.ParsedUserAgent;
import dev.stackroll.protocol.visitors.VisitorIdentity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the analytics events of one post into hits, by its project's options. */
public final class HitDeriver {
  private static final String DROP_REASON_BOT = "bot";

  private final TrackingOptions.Privacy privacy;
  private final TrackingOptions.SiteRules site;
  private final VisitorPlace.Locator locator;
  private final Multiset<String> dropReasons = HashMultiset.create();

  public HitDeriver(TrackingOptions options, VisitorPlace.Locator locator) {
    this.privacy = options.privacy();
    this.site = options.site();
    this.locator = locator;
  }

  /** Counts, by reason, the events that were valid but are not to be stored. */
  public Multiset<String> dropReasons() {
    return dropReasons;
  }

  void countDrop(String reason) {
    dropReasons.add(reason);
  }

  /** Tells whether a bot sent a browser's error, and counts it as dropped if so. */
  boolean dropsAsBot(VisitorIdentity visitor) {
    boolean isBot =
        visitor.userAgent() != null && ParsedUserAgent.of(visitor.userAgent()).bot() != null;
    if (isBot) {
      countDrop(DROP_REASON_BOT);
    }
    return isBot;
  }

  /** Anybody can call the browser routes, so the request decides the visitor and the time. */
  void deriveFromBrowser(SentEvent event, Submission submission, PostFormat.EventSink sink) {
    if (event.name().equals(Hit.PAGEVIEW)
        || site.browserEvents().isEmpty()
        || site.browserEvents().contains(event.name())) {
      Instant time = submission.arrival().truncatedTo(ChronoUnit.MILLIS);
      VisitorIdentity sender = VisitorIdentity.ofSender(submission);
      ParsedUserAgent agent =
          sender.userAgent() == null ? null : ParsedUserAgent.ofSender(sender.userAgent());
      derive(event, time, sender, agent, null).ifPresent(tracked -> sink.acceptTracked(tracked, 0));
    } else {
      countDrop("event_not_allowed");
    }
  }

  /** The result is empty if the event is dropped. */
  Optional<TrackedEvent> derive(
      SentEvent event, Instant time, VisitorIdentity visitor, @Nullable String id) {
    ParsedUserAgent agent =
        visitor.userAgent() == null ? null : ParsedUserAgent.of(visitor.userAgent());
    return derive(event, time, visitor, agent, id);
  }

  private Optional<TrackedEvent> derive(
      SentEvent event,
      Instant time,
      VisitorIdentity visitor,
      @Nullable ParsedUserAgent agent,
      @Nullable String id) {
    Bot bot = agent == null ? null : agent.bot();
    if (bot == null) {
      return personEvent(event, time, visitor, agent, id);
    }
    if (site.storeBots()) {
      return Optional.of(new TrackedEvent(botHit(event, time, bot), VisitorIdentity.NOBODY, id));
    }
    countDrop(DROP_REASON_BOT);
    return Optional.empty();
  }

  private Optional<TrackedEvent> personEvent(
      SentEvent event,
      Instant time,
      VisitorIdentity visitor,
      @Nullable ParsedUserAgent agent,
      @Nullable String id) {
    DimensionCollector dimensions = sentAndPageDimensions(event.dimensions(), event.url());
    var attribution =
        new TrafficAttribution(event, dimensions.getOrEmpty(Dimensions.HOSTNAME), site);
    if (attribution.isSpam()) {
      countDrop("referrer_spam");
      return Optional.empty();
    }
    List<String> caseless = attribution.derive(dimensions);
    derivePlace(visitor, dimensions);
    if (agent != null && privacy.userAgentDetails()) {
      deriveDevice(agent, dimensions);
    }
    Map<String, Double> values =
        ImmutableMap.copyOf(Iterables.limit(event.values().entrySet(), privacy.maxValues()));
    boolean interactive = event.interactive() || event.name().equals(Hit.PAGEVIEW);
    var hit = new Hit(event.name(), time, interactive, 1, dimensions.finish(), values);
    return Optional.of(new TrackedEvent(hit, caseless, visitor, id));
  }

  private Hit botHit(SentEvent event, Instant time, Bot bot) {
    Map<String, String> ofPage = Maps.filterKeys(event.dimensions(), Dimensions.OF_PAGE::contains);
    DimensionCollector dimensions = sentAndPageDimensions(ofPage, event.url());
    dimensions.offer("bot", bot.name());
    dimensions.offer("bot_category", bot.category());
    dimensions.offer("event", event.name());
    return new Hit(Hit.BOT, time, false, 1, dimensions.finish(), Map.of());
  }

  private DimensionCollector sentAndPageDimensions(
      Map<String, String> sent, @Nullable TrackedUrl url) {
    var dimensions = new DimensionCollector(privacy);
    sent.forEach(dimensions::offer);
    if (url != null) {
      dimensions.offer(Dimensions.PAGE, pageOf(url));
      dimensions.offer(Dimensions.HOSTNAME, Strings.emptyToNull(url.host()));
    }
    return dimensions;
  }

  String pageOf(TrackedUrl url) {
    String route = site.spelled(url.route());
    String path =
        "/" + site.spelled(url.path().substring(1)) + (route.isEmpty() ? "" : "#" + route);
    String query =
        privacy.keepQuery() ? url.queryWithout(TrafficAttribution.CAMPAIGN_PARAMETERS) : "";
    return query.isEmpty() ? path : path + "?" + query;
  }

  private void derivePlace(VisitorIdentity visitor, DimensionCollector dimensions) {
    PlacePrecision precision = privacy.placePrecision();
    VisitorPlace place =
        precision == PlacePrecision.NONE ? null : locator.locate(visitor.address());
    if (place != null) {
      dimensions.offer("country", place.country());
      dimensions.offer("region", precision == PlacePrecision.COUNTRY ? null : place.region());
      dimensions.offer("city", precision == PlacePrecision.CITY ? place.city() : null);
    }
  }

  private void deriveDevice(ParsedUserAgent agent, DimensionCollector dimensions) {
    dimensions.offer("browser", agent.browser());
    dimensions.offer("os", agent.os());
    dimensions.offer("device", agent.device());
    if (privacy.userAgentVersions()) {
      dimensions.offer("browser_version", agent.browserVersion());
      dimensions.offer("os_version", agent.osVersion());
    }
  }
}

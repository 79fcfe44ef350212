package dev.stackroll.protocol.tracking;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.Who;
import dev.stackroll.protocol.tracking.TrackingOptions.Precision;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Derives the events of one post by its project's options, and counts those that it drops. */
public final class Tracker {
  private static final String BOT = "bot";

  private final TrackingOptions.Privacy privacy;
  private final TrackingOptions.Web web;
  private final Place.Locator locator;
  private final Multiset<String> dropped = HashMultiset.create();

  public Tracker(TrackingOptions options, Place.Locator locator) {
    this.privacy = options.privacy();
    this.web = options.web();
    this.locator = locator;
  }

  /** The reason for each event that was good, but is not to be stored. */
  public Multiset<String> dropped() {
    return dropped;
  }

  void drop(String reason) {
    dropped.add(reason);
  }

  /** Drops an event with a stack if a bot sent it, and says whether it did. */
  boolean dropsAsBot(Who who) {
    boolean isBot = who.agent() != null && Agent.of(who.agent()).bot() != null;
    if (isBot) {
      drop(BOT);
    }
    return isBot;
  }

  /** For the routes that anybody can call: the request tells the visitor and the time. */
  void trackFromBrowser(SentEvent event, Submission submission, Format.Sink sink) {
    if (event.name().equals(Hit.PAGEVIEW)
        || web.browserEvents().isEmpty()
        || web.browserEvents().contains(event.name())) {
      Instant time = submission.arrival().truncatedTo(ChronoUnit.MILLIS);
      track(event, time, Who.sending(submission), null)
          .ifPresent(tracked -> sink.tracked(tracked, 0));
    } else {
      drop("event_not_allowed");
    }
  }

  /** Empty if the event is dropped. */
  Optional<TrackedEvent> track(SentEvent event, Instant time, Who who, @Nullable String id) {
    Agent agent = who.agent() == null ? null : Agent.of(who.agent());
    Bot bot = agent == null ? null : agent.bot();
    if (bot != null && !web.storeBots()) {
      drop(BOT);
      return Optional.empty();
    }
    var dimensions = new Derived(privacy);
    event
        .dimensions()
        .forEach(
            (name, value) ->
                dimensions.offer(
                    name, bot == null || Dimensions.OF_PAGE.contains(name) ? value : null));
    if (event.url() != null) {
      dimensions.offer(Dimensions.PAGE, page(event.url()));
      dimensions.offer(Dimensions.HOSTNAME, Strings.emptyToNull(event.url().host()));
    }
    if (bot != null) {
      dimensions.offer("bot", bot.name());
      dimensions.offer("bot_category", bot.category());
      dimensions.offer("event", event.name());
      return Optional.of(
          new TrackedEvent(
              new Hit(Hit.BOT, time, false, 1, dimensions.finish(), Map.of()), Who.NOBODY, id));
    }
    Traffic.derive(event, web, dimensions);
    derivePlace(who, dimensions);
    if (agent != null && privacy.userAgentDetails()) {
      deriveDevice(agent, dimensions);
    }
    Map<String, Double> values =
        ImmutableMap.copyOf(Iterables.limit(event.values().entrySet(), privacy.maxValues()));
    boolean interactive = event.interactive() || event.name().equals(Hit.PAGEVIEW);
    return Optional.of(
        new TrackedEvent(
            new Hit(event.name(), time, interactive, 1, dimensions.finish(), values), who, id));
  }

  String page(Url url) {
    String path = web.lowercasePaths() ? Text.lower(url.path()) : url.path();
    if (web.trimTrailingSlash()) {
      path = "/" + CharMatcher.is('/').trimTrailingFrom(path.substring(1));
    }
    String query = privacy.keepQuery() ? url.queryWithout(Traffic.PARAMETERS) : "";
    return query.isEmpty() ? path : path + "?" + query;
  }

  private void derivePlace(Who who, Derived dimensions) {
    Precision precision = privacy.placePrecision();
    Place place = precision == Precision.NONE ? null : locator.locate(who.address());
    if (place != null) {
      dimensions.offer("country", place.country());
      dimensions.offer("region", precision == Precision.COUNTRY ? null : place.region());
      dimensions.offer("city", precision == Precision.CITY ? place.city() : null);
    }
  }

  private void deriveDevice(Agent agent, Derived dimensions) {
    dimensions.offer("browser", agent.browser());
    dimensions.offer("os", agent.os());
    dimensions.offer("device", agent.device());
    if (privacy.userAgentVersions()) {
      dimensions.offer("browser_version", agent.browserVersion());
      dimensions.offer("os_version", agent.osVersion());
    }
  }
}

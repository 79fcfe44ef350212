package dev.stackroll.server.demo;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that goes wrong in the shop. In its messages, each {@code #} becomes a number.
 *
 * @param type the type of its events; an error by default
 * @param error its type, a colon and its message, as for {@code cause}
 * @param trace frames as {@code function file:line} or {@code Class.method:line}, top first, with
 *     {@code <} between them
 * @param code the lines around the innermost frame of the service's own, whose line starts with
 *     {@code >}
 * @param page the page that it strikes, in {@code perMille} of the views
 * @param agent part of the User-Agent of the only browsers that it strikes
 * @param drivesAway the share of those it strikes who leave for that reason
 * @param daily its usual occurrences outside any session
 * @param releases those that have it; none means all
 * @param fixedIn the release that is said to fix it
 */
record DemoFault(
    @Nullable String type,
    @Nullable String source,
    @Nullable String level,
    @Nullable String message,
    @Nullable String error,
    @Nullable String trace,
    @Nullable String cause,
    @Nullable String causeTrace,
    @Nullable String code,
    @Nullable String page,
    double perMille,
    @Nullable String agent,
    double drivesAway,
    double daily,
    @Nullable List<String> releases,
    @Nullable String fixedIn,
    boolean ignored) {

  boolean isIn(String release) {
    return releases == null || releases.contains(release);
  }

  boolean canStrike(String viewed, String userAgent, String release) {
    return viewed.equals(page) && isIn(release) && (agent == null || userAgent.contains(agent));
  }

  boolean isTriaged() {
    return ignored || fixedIn != null;
  }
}

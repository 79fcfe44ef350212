package dev.stackroll.search.client;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of one server's indices and aliases. */
public record IndexNames(String prefix) {
  /** Older events share one index, or a sender's wild dates could use up the cluster's shards. */
  private static final int MONTHS_WITH_OWN_INDEX = 36;

  /** The alias over every event index, and the name of their template. */
  public String events() {
    return prefix + "-events";
  }

  /** The alias over every index of tracked events, and the name of their template. */
  public String hits() {
    return prefix + "-hits";
  }

  /** The alias of the one lookup index in use. */
  public String stacks() {
    return prefix + "-stacks";
  }

  /** The alias of the one index of the stacks' hour and day rows. */
  public String rollups() {
    return prefix + "-stack-rollups";
  }

  public String rollupsIndex() {
    return rollups() + "-v1";
  }

  /** The aliases of both kinds of raw event, as one target of a request. */
  public String rawEvents() {
    return events() + "," + hits();
  }

  public List<String> all() {
    return List.of(events(), hits(), stacks(), rollups());
  }

  /** The pattern also matches a lookup index that a rebuild is filling or has replaced. */
  public String everyStacksVersion() {
    return stacks() + "-v*";
  }

  public static String patternOf(String alias) {
    return stemOf(alias) + "*";
  }

  /** The index depends on the event alone, so that a replay meets what was indexed before. */
  public static String indexOf(String alias, Instant date, Instant arrival) {
    YearMonth month = monthOf(date);
    boolean old = month.isBefore(monthOf(arrival).minusMonths(MONTHS_WITH_OWN_INDEX));
    return old ? oldIndexOf(alias) : indexOf(alias, month);
  }

  public static String indexOf(String alias, YearMonth month) {
    return stemOf(alias) + month;
  }

  /** The index of old dates has no month. */
  public static Optional<YearMonth> monthOf(String alias, String index) {
    Matcher name = Pattern.compile(Pattern.quote(stemOf(alias)) + "(\\d{4}-\\d\\d)").matcher(index);
    return name.matches() ? Optional.of(YearMonth.parse(name.group(1))) : Optional.empty();
  }

  public static String oldIndexOf(String alias) {
    return stemOf(alias) + "old";
  }

  public String stacksVersion(int version) {
    return stacks() + "-v" + version;
  }

  public OptionalInt versionOfStacks(String index) {
    Matcher name = Pattern.compile(Pattern.quote(stacks()) + "-v(\\d{1,9})").matcher(index);
    return name.matches() ? OptionalInt.of(Integer.parseInt(name.group(1))) : OptionalInt.empty();
  }

  private static String stemOf(String alias) {
    return alias + "-v1-";
  }

  private static YearMonth monthOf(Instant instant) {
    return YearMonth.from(instant.atOffset(ZoneOffset.UTC));
  }
}

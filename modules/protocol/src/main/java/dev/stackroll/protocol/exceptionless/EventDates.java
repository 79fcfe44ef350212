package dev.stackroll.protocol.exceptionless;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.primitives.Doubles;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.schema.RepairNotes;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the date of an event from ISO 8601, epoch seconds or epoch milliseconds. */
public final class EventDates {

  /** As seconds this is 1973. A smaller number is more likely a year, a count or an unset value. */
  private static final double MIN_EPOCH_SECONDS = 1e8;

  /** As seconds this is the year 5138, and as milliseconds 1973. */
  private static final double MIN_EPOCH_MILLIS = 1e11;

  /** .NET writes this for a date that was never set. */
  private static final LocalDate UNSET = LocalDate.of(1, 1, 1);

  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})-?(\\d\\d)-?(\\d\\d)"
              + "(?:[T ](\\d\\d):?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d{1,3})\\d*+)?)?"
              + " ?(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?(?:\\[[^\\]]++\\])?)?",
          Pattern.CASE_INSENSITIVE);

  private EventDates() {}

  static OffsetDateTime parseOrUseArrival(
      @Nullable String sent, Submission submission, RepairNotes notes) {
    if (sent != null) {
      OffsetDateTime date = parse(sent.strip(), submission.zone());
      String fault = whyUnusable(date, submission);
      if (fault == null) {
        return requireNonNull(date);
      }
      notes.add("The date " + Text.quoted(sent) + " " + fault + ", so the arrival time is used.");
    }
    return submission.arrival().truncatedTo(ChronoUnit.MILLIS).atOffset(ZoneOffset.UTC);
  }

  /** Throws on a bad date, which suits a sender that can correct it and send the event again. */
  public static Instant parseOrReject(
      @Nullable String sent, String eventName, Submission submission) {
    if (sent == null) {
      return submission.arrival().truncatedTo(ChronoUnit.MILLIS);
    }
    OffsetDateTime date = parse(sent.strip(), submission.zone());
    String fault = whyUnusable(date, submission);
    if (fault != null) {
      throw Problem.invalidBody(
          "The date %s of %s %s. Send ISO 8601 or epoch seconds."
              .formatted(Text.quoted(sent), Text.quoted(eventName), fault));
    }
    return requireNonNull(date).toInstant();
  }

  public static Optional<Instant> parseAssumingUtc(String text) {
    return Optional.ofNullable(parse(text.strip(), ZoneOffset.UTC)).map(OffsetDateTime::toInstant);
  }

  private static @Nullable String whyUnusable(
      @Nullable OffsetDateTime date, Submission submission) {
    if (date == null) {
      return "is unreadable";
    }
    if (!date.toLocalDate().isAfter(UNSET) || !TimeRange.ALL.contains(date.toInstant())) {
      return "is unset or outside the years 1 to 9999";
    }
    return date.toInstant().isAfter(submission.arrival().plus(Hit.MAX_AHEAD))
        ? "is over an hour ahead"
        : null;
  }

  private static @Nullable OffsetDateTime parse(String text, ZoneId zone) {
    Matcher iso = ISO.matcher(text);
    try {
      return iso.matches() ? fromIso(iso, zone) : fromEpoch(text);
    } catch (DateTimeException noSuchDate) {
      return null;
    }
  }

  private static OffsetDateTime fromIso(Matcher iso, ZoneId zone) {
    int millis = Integer.parseInt(Strings.padEnd(Strings.nullToEmpty(iso.group(7)), 3, '0'));
    LocalDateTime local =
        LocalDate.of(groupOrZero(iso, 1), groupOrZero(iso, 2), groupOrZero(iso, 3))
            .atTime(
                groupOrZero(iso, 4), groupOrZero(iso, 5), groupOrZero(iso, 6), millis * 1_000_000);
    String offset = iso.group(8);
    if (offset != null) {
      boolean named = Character.isLetter(offset.charAt(0));
      return local.atOffset(named ? ZoneOffset.UTC : ZoneOffset.of(offset));
    }
    OffsetDateTime date = local.atZone(zone).toOffsetDateTime();
    // Before standard time, zones had offsets with seconds, which ISO 8601 cannot write.
    boolean wholeMinutes = date.getOffset().getTotalSeconds() % 60 == 0;
    return wholeMinutes || local.toLocalDate().equals(UNSET)
        ? date
        : date.withOffsetSameInstant(ZoneOffset.UTC);
  }

  private static int groupOrZero(Matcher iso, int group) {
    String digits = iso.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static @Nullable OffsetDateTime fromEpoch(String text) {
    Double number = Doubles.tryParse(text);
    if (number == null || !Double.isFinite(number) || number < MIN_EPOCH_SECONDS) {
      return null;
    }
    long millis = Math.round(number < MIN_EPOCH_MILLIS ? number * 1000 : number);
    return Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC);
  }
}

package dev.stackroll.rollup.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.model.Binary;
import dev.stackroll.model.EnvironmentStart;
import dev.stackroll.model.formats.ReleaseOrder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a stack's events add up to, with the evidence that its writer needs to see a regression. */
public final class StackCountersRow implements RollupRow<StackCountersRow> {
  /** Keeping the first in alphabetical order makes the choice independent of arrival order. */
  static final int MAX_TAGS = 100;

  public record StackKey(String stackId) implements Key {
    @Override
    public int partition() {
      return WriteRouting.partitionOfStack(stackId);
    }
  }

  /** A release with the date of an event that named it. */
  public record DatedRelease(String name, Instant date) implements Comparable<DatedRelease> {
    @Override
    public int compareTo(DatedRelease other) {
      int byDate = date.compareTo(other.date);
      return byDate != 0 || name.equals(other.name)
          ? byDate
          : ReleaseOrder.TIE_BREAK.compare(name, other.name);
    }
  }

  private final StackKey key;
  private OccurrenceTally tally;
  private @Nullable DatedRelease firstRelease;
  private @Nullable DatedRelease lastRelease;

  /** Each tag, in any case, maps to the spelling that sorts first. */
  private final TreeMap<String, String> tags = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private List<EnvironmentStart> environmentStarts;
  private Instant seenUntil = Instant.MIN;
  private final Map<String, Instant> lastArrivalByRelease = new HashMap<>();

  public StackCountersRow(
      StackKey key,
      OccurrenceTally tally,
      @Nullable DatedRelease firstRelease,
      @Nullable DatedRelease lastRelease,
      Collection<String> tags,
      List<EnvironmentStart> environmentStarts) {
    this.key = key;
    this.tally = tally;
    this.firstRelease = firstRelease;
    this.lastRelease = lastRelease;
    this.environmentStarts = environmentStarts;
    addTags(tags);
  }

  public static StackCountersRow of(StackOccurrence occurrence) {
    String name = occurrence.release();
    DatedRelease release = name == null ? null : new DatedRelease(name, occurrence.date());
    var key = new StackKey(occurrence.stackId());
    var delta =
        new StackCountersRow(
            key,
            OccurrenceTally.of(occurrence),
            release,
            release,
            occurrence.tags(),
            EnvironmentStarts.of(occurrence));
    delta.seenUntil = Comparators.min(occurrence.date(), occurrence.arrival());
    if (name != null) {
      delta.lastArrivalByRelease.put(name, occurrence.arrival());
    }
    return delta;
  }

  @Override
  public void add(StackCountersRow other) {
    tally = tally.plus(other.tally);
    if (other.firstRelease != null
        && (firstRelease == null || other.firstRelease.compareTo(firstRelease) < 0)) {
      firstRelease = other.firstRelease;
    }
    if (other.lastRelease != null
        && (lastRelease == null || other.lastRelease.compareTo(lastRelease) > 0)) {
      lastRelease = other.lastRelease;
    }
    addTags(other.tags.values());
    environmentStarts = EnvironmentStarts.plus(environmentStarts, other.environmentStarts);
    seenUntil = Comparators.max(seenUntil, other.seenUntil);
    other.lastArrivalByRelease.forEach(
        (release, arrival) -> lastArrivalByRelease.merge(release, arrival, Comparators::max));
  }

  private void addTags(Collection<String> more) {
    for (String tag : more) {
      tags.merge(tag, tag, Comparators::min);
      if (tags.size() > MAX_TAGS) {
        tags.pollLastEntry();
      }
    }
  }

  @Override
  public StackCountersRow copy() {
    var copy =
        new StackCountersRow(
            key, tally, firstRelease, lastRelease, tags.values(), environmentStarts);
    copy.seenUntil = seenUntil;
    copy.lastArrivalByRelease.putAll(lastArrivalByRelease);
    return copy;
  }

  @Override
  public int weight() {
    return 1 + tags.size() + environmentStarts.size() + lastArrivalByRelease.size();
  }

  @Override
  public StackKey key() {
    return key;
  }

  public String stackId() {
    return key.stackId();
  }

  public OccurrenceTally tally() {
    return tally;
  }

  public @Nullable DatedRelease firstRelease() {
    return firstRelease;
  }

  public @Nullable DatedRelease lastRelease() {
    return lastRelease;
  }

  public List<String> tags() {
    return List.copyOf(tags.values());
  }

  public List<EnvironmentStart> environmentStarts() {
    return environmentStarts;
  }

  /** Tells whether one and the same event both happened and arrived after the moment. */
  public boolean recurredAfter(Instant moment) {
    return seenUntil.isAfter(moment);
  }

  /** Lists the releases of the events that arrived after the moment. */
  public List<String> releasesArrivedAfter(Instant moment) {
    return lastArrivalByRelease.entrySet().stream()
        .filter(release -> release.getValue().isAfter(moment))
        .map(Map.Entry::getKey)
        .toList();
  }

  void writeTo(ByteArrayDataOutput out) {
    Binary.putText(out, key.stackId());
    tally.writeTo(out);
    putRelease(out, firstRelease);
    putRelease(out, lastRelease);
    out.writeInt(tags.size());
    tags.values().forEach(tag -> Binary.putText(out, tag));
    Binary.putBytes(out, EnvironmentStart.toJson(environmentStarts).getBytes(UTF_8));
    CutCodec.putInstant(out, seenUntil);
    out.writeInt(lastArrivalByRelease.size());
    for (var release : lastArrivalByRelease.entrySet()) {
      Binary.putText(out, release.getKey());
      CutCodec.putInstant(out, release.getValue());
    }
  }

  static StackCountersRow readFrom(ByteBuffer in) {
    var row =
        new StackCountersRow(
            new StackKey(Binary.readText(in)),
            OccurrenceTally.readFrom(in),
            release(in),
            release(in),
            Stream.generate(() -> Binary.readText(in)).limit(in.getInt()).toList(),
            EnvironmentStart.listFrom(new String(Binary.readBytes(in), UTF_8)));
    row.seenUntil = CutCodec.instant(in);
    for (int left = in.getInt(); left > 0; left--) {
      row.lastArrivalByRelease.put(Binary.readText(in), CutCodec.instant(in));
    }
    return row;
  }

  private static void putRelease(ByteArrayDataOutput out, @Nullable DatedRelease release) {
    Binary.putText(out, release == null ? null : release.name());
    if (release != null) {
      CutCodec.putInstant(out, release.date());
    }
  }

  private static @Nullable DatedRelease release(ByteBuffer in) {
    String name = Binary.readOptionalText(in);
    return name == null ? null : new DatedRelease(name, CutCodec.instant(in));
  }
}

package dev.stackroll.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A repaired event that belongs in a stack. All of its text is {@linkplain Text#storable storable}.
 *
 * @param date when it happened, to the millisecond, with the sender's offset
 * @param tags distinct ignoring case; a key-value tag reads {@code key:value}
 * @param count how many occurrences it stands for, at least 1
 * @param geo {@code "lat,lon"} or an address, as sent
 * @param data the user's own keys, and the {@code @} keys in snake_case; never changed once here
 * @param notes one sentence for each repair that changed what the sender said
 */
public record Event(
    String type,
    OffsetDateTime date,
    @Nullable String source,
    @Nullable String message,
    List<String> tags,
    int count,
    @Nullable Double value,
    @Nullable String geo,
    @Nullable String referenceId,
    @Nullable String release,
    @Nullable String environment,
    @Nullable Boolean handled,
    ObjectNode data,
    List<String> notes) {

  public static final String CRITICAL_TAG = "Critical";

  public Event {
    tags = List.copyOf(tags);
    notes = List.copyOf(notes);
  }

  /** Gives the user whom it happened to. User counts are counts of distinct identities. */
  public @Nullable String identity() {
    return data.path("@user").path("identity").textValue();
  }

  public Event withTag(String tag) {
    if (tags.stream().anyMatch(tag::equalsIgnoreCase)) {
      return this;
    }
    return copy(Stream.concat(tags.stream(), Stream.of(tag)).toList(), data, notes);
  }

  public Event withData(ObjectNode newData, List<String> newNotes) {
    return copy(tags, newData, newNotes);
  }

  private Event copy(List<String> newTags, ObjectNode newData, List<String> newNotes) {
    return new Event(
        type,
        date,
        source,
        message,
        newTags,
        count,
        value,
        geo,
        referenceId,
        release,
        environment,
        handled,
        newData,
        newNotes);
  }

  /** Users are counted by this hash. It is stored, so it can never change. */
  public static long hashOfUser(String identity) {
    return Hashing.murmur3_128().hashString(identity, UTF_8).asLong();
  }

  public @Nullable Long userHash() {
    String identity = identity();
    return identity == null ? null : hashOfUser(identity);
  }
}

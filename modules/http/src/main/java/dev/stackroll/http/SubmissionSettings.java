package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsSection;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.Optional;

/**
 * From where, and how fast, a project's keys may submit.
 *
 * @param allowedOrigins empty allows all
 */
record SubmissionSettings(
    List<Origin> allowedOrigins, long keyEventsPerMinute, long serverKeyEventsPerMinute) {
  private static final String ORIGINS = "allowed_origins";
  private static final String KEY_RATE = "key_events_per_minute";
  private static final String SERVER_KEY_RATE = "server_key_events_per_minute";

  static final SettingsSection<SubmissionSettings> SECTION =
      new SettingsSection<>(
          "submission",
          List.of(ORIGINS, KEY_RATE, SERVER_KEY_RATE),
          SubmissionSettings::read,
          SubmissionSettings::write);

  /** A million a second, so that no event is refused until somebody chooses a limit. */
  private static final long DEFAULT_RATE = 60_000_000;

  /** Each request from a browser is compared with all of them. */
  private static final int MAX_ORIGINS = 100;

  boolean allows(String origin) {
    return allowedOrigins.isEmpty()
        || Origin.parse(origin)
            .filter(page -> allowedOrigins.stream().anyMatch(allowed -> allowed.covers(page)))
            .isPresent();
  }

  private static SubmissionSettings read(JsonNode json) {
    return new SubmissionSettings(origins(json), rate(json, KEY_RATE), rate(json, SERVER_KEY_RATE));
  }

  private static List<Origin> origins(JsonNode json) {
    JsonNode list = json.path(ORIGINS);
    if (json.hasNonNull(ORIGINS) && (!list.isArray() || list.size() > MAX_ORIGINS)) {
      throw Refusal.ofField(
          ORIGINS,
          "The field %s must be a list of at most %d origins.".formatted(ORIGINS, MAX_ORIGINS));
    }
    return list.valueStream().map(SubmissionSettings::origin).distinct().toList();
  }

  private static Origin origin(JsonNode entry) {
    return Optional.ofNullable(entry.textValue())
        .flatMap(Origin::parse)
        .orElseThrow(
            () ->
                Refusal.ofField(
                    ORIGINS,
                    ("%s is not an origin. Write it in ASCII with no path, such as"
                            + " https://example.com or *.example.com. An empty list allows all.")
                        .formatted(Text.quoted(entry.asText()))));
  }

  private static long rate(JsonNode json, String field) {
    if (!json.hasNonNull(field)) {
      return DEFAULT_RATE;
    }
    JsonNode rate = json.path(field);
    if (!rate.canConvertToExactIntegral() || !rate.canConvertToLong() || rate.longValue() < 1) {
      throw Refusal.ofField(
          field, "The field %s must be a whole number, 1 or more.".formatted(field));
    }
    return rate.longValue();
  }

  private ObjectNode write() {
    ObjectNode json = Json.object();
    allowedOrigins.stream().map(Origin::toString).forEach(json.putArray(ORIGINS)::add);
    return json.put(KEY_RATE, keyEventsPerMinute).put(SERVER_KEY_RATE, serverKeyEventsPerMinute);
  }
}

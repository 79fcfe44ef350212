package dev.stackroll.api.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.model.SettingsSection;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.List;

/** Says from where, and how fast, a project's keys may submit. It is stored in this form too. */
@Schema(name = "SubmissionSettings", optional = true, closed = true)
public record SubmissionSettings(
    @Property(value = ORIGINS_DESCRIPTION, as = String[].class, maxItems = MAX_ORIGINS)
        List<Origin> allowedOrigins,
    @Property(min = 1, byDefault = DEFAULT_RATE) long keyEventsPerMinute,
    @Property(min = 1, byDefault = DEFAULT_RATE) long serverKeyEventsPerMinute) {
  public static final SettingsSection<SubmissionSettings> SECTION =
      new SettingsSection<>(
          "submission",
          BodyReader.fieldNames(SubmissionSettings.class),
          SubmissionSettings::read,
          ApiJson::tree);

  private static final String ORIGINS_DESCRIPTION =
      "The pages that may use the public key, such as https://example.com or *.example.com. An"
          + " empty list allows all.";

  /** This is a million a second, so that no event is refused until somebody chooses a limit. */
  private static final String DEFAULT_RATE = "60000000";

  /** Each request from a browser is compared with all the origins. */
  private static final int MAX_ORIGINS = 100;

  public SubmissionSettings {
    if (allowedOrigins.size() > MAX_ORIGINS) {
      throw Refusal.ofField(
          "allowed_origins",
          "The field allowed_origins must be a list of at most %d origins.".formatted(MAX_ORIGINS));
    }
    allowedOrigins = allowedOrigins.stream().distinct().toList();
  }

  private static SubmissionSettings read(JsonNode json) {
    return BodyReader.read(json, SubmissionSettings.class);
  }

  public boolean allows(String origin) {
    return allowedOrigins.isEmpty()
        || Origin.parse(origin)
            .filter(page -> allowedOrigins.stream().anyMatch(allowed -> allowed.covers(page)))
            .isPresent();
  }
}

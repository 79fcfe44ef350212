package dev.stackroll.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.stackroll.analytics.rules.Kept;
import dev.stackroll.analytics.rules.RulesDraft;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Rules;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads the bodies that change a project's rules. */
final class RulesForm {
  static final String ZONE = "time_zone";
  static final String TIMEOUT = "session_timeout_minutes";
  static final String SESSION_DIMENSIONS = "session_dimensions";
  static final String RETENTION = "retention_days";

  private RulesForm() {}

  /** A field that is left out stays as it is. */
  static Consumer<RulesDraft> changes(Form form) {
    List<Consumer<RulesDraft>> changes = new ArrayList<>();
    if (form.has(ZONE)) {
      ZoneId zone = ProjectRoutes.timeZone(form.text(ZONE, Hit.MAX_NAME_LENGTH));
      changes.add(draft -> draft.setZone(zone));
    }
    if (form.has(TIMEOUT)) {
      int minutes =
          number(TIMEOUT, form.json().get(TIMEOUT), 1, Rules.MAX_SESSION_TIMEOUT.toMinutes());
      changes.add(draft -> draft.setSessionTimeout(Duration.ofMinutes(minutes)));
    }
    if (form.has(SESSION_DIMENSIONS)) {
      List<String> names = names(form, SESSION_DIMENSIONS);
      changes.add(draft -> draft.setSessionDimensions(names));
    }
    if (form.has(RETENTION)) {
      changes.addAll(retention(form.json().get(RETENTION)));
    }
    return draft -> changes.forEach(change -> change.accept(draft));
  }

  private static List<Consumer<RulesDraft>> retention(JsonNode retention) {
    Map<String, Kept> kinds = Maps.uniqueIndex(List.of(Kept.values()), Kept::key);
    if (!retention.isObject()
        || !retention.propertyStream().allMatch(field -> kinds.containsKey(field.getKey()))) {
      throw Refusal.ofField(
          RETENTION,
          "The field %s must be an object with any of: %s."
              .formatted(RETENTION, String.join(", ", kinds.keySet())));
    }
    return retention
        .propertyStream()
        .map(field -> keep(requireNonNull(kinds.get(field.getKey())), field.getValue()))
        .toList();
  }

  private static Consumer<RulesDraft> keep(Kept kind, JsonNode value) {
    Integer days =
        value.isNull()
            ? null
            : number(RETENTION + "." + kind.key(), value, 0, RulesDraft.MAX_RETENTION_DAYS);
    return draft -> draft.setRetention(kind, days);
  }

  private static int number(String field, JsonNode value, long least, long most) {
    if (!value.isInt() || value.intValue() < least || value.intValue() > most) {
      throw Refusal.ofField(
          field,
          "The field %s must be a whole number from %d to %d.".formatted(field, least, most));
    }
    return value.intValue();
  }

  /** None if the field is missing. */
  static List<String> names(Form form, String field) {
    return form.has(field) ? requiredNames(form, field) : List.of();
  }

  static List<String> requiredNames(Form form, String field) {
    JsonNode list = form.json().path(field);
    if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isTextual)) {
      throw Refusal.ofField(field, "The field %s must be a list of names.".formatted(field));
    }
    return list.valueStream().map(JsonNode::asText).toList();
  }
}

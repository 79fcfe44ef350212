package dev.stackroll.protocol.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each column of a CSV file means, by its title in any case. */
final class CsvColumns {
  private static final Map<String, String> ALIASES =
      Map.of(
          "event",
          "name",
          "event_name",
          "name",
          "timestamp",
          "date",
          "datetime",
          "date_time",
          "visitor_id",
          "visitor",
          "useragent",
          "user_agent",
          "reference",
          "reference_id",
          "identity",
          "user",
          "version",
          "release");
  private static final Set<String> OF_TRACKED =
      Set.of("name", "date", "id", "visitor", "url", "referrer", "ip", "user_agent", "interactive");
  private static final Set<String> OF_STACKED =
      Set.of(
          "type",
          "date",
          "source",
          "message",
          "tags",
          "count",
          "value",
          "geo",
          "id",
          "reference_id",
          "release",
          "environment",
          "handled");
  private static final Map<String, List<String>> IN_DATA =
      Map.of(
          "level",
          List.of("@level"),
          "user",
          List.of("@user", "identity"),
          "error_type",
          List.of("@simple_error", "type"),
          "stack_trace",
          List.of("@simple_error", "stack_trace"));

  /** The columns that are values without saying so. */
  private static final Set<String> AMOUNTS = Set.of("value", "amount", "revenue", "price");

  /** An export writes these, and the server decides them anew. */
  private static final Set<String> IGNORED = Set.of("stack_id");

  private static final List<String> OBJECTS = List.of("dimensions", "values", "data");
  private static final Pattern GAP = Pattern.compile("[\\s-]++");

  /** The steps from an event to each column's field. None for a column that is left out. */
  private final List<List<String>> paths;

  private final Kind kind;

  CsvColumns(List<String> titles, @Nullable Kind chosen) {
    List<String> names = titles.stream().map(CsvColumns::name).toList();
    kind = chosen != null ? chosen : Kind.of(names::contains);
    boolean timeIsDate = !names.contains("date");
    paths =
        names.stream()
            .map(
                name ->
                    timeIsDate && (name.equals("time") || name.equals("date_time"))
                        ? List.of("date")
                        : pathOf(name))
            .toList();
    for (List<String> path : paths) {
      if (!path.isEmpty() && Collections.frequency(paths, path) > 1) {
        throw new Problem(
            Problem.Code.INVALID_BODY,
            "Two columns stand for %s. Rename or remove one."
                .formatted(Text.quoted(String.join(".", path))));
      }
    }
  }

  /**
   * How sure it is that these cells are the header. 0 unless one of them can say what an event is.
   */
  static long likeness(List<String> cells) {
    List<String> names = cells.stream().map(CsvColumns::name).toList();
    return Collections.disjoint(names, List.of("name", "type", "message"))
        ? 0
        : names.stream()
            .filter(
                name ->
                    OF_TRACKED.contains(name)
                        || OF_STACKED.contains(name)
                        || OBJECTS.stream().anyMatch(name::startsWith))
            .count();
  }

  private static String name(String title) {
    String name = GAP.matcher(Text.lower(CsvTable.unguarded(title).strip())).replaceAll("_");
    return ALIASES.getOrDefault(name, name);
  }

  private List<String> pathOf(String name) {
    if (name.isEmpty() || IGNORED.contains(name)) {
      return List.of();
    }
    List<String> parts = Splitter.on('.').limit(2).splitToList(name);
    if (name.equals("time")
        || (kind == Kind.TRACKED ? OF_TRACKED : OF_STACKED).contains(name)
        || (OBJECTS.contains(parts.get(0))
            && parts.get(0).equals("data") == (kind == Kind.STACKED))) {
      return parts;
    }
    if (kind == Kind.TRACKED) {
      return List.of(AMOUNTS.contains(name) ? "values" : "dimensions", name);
    }
    return Stream.concat(Stream.of("data"), IN_DATA.getOrDefault(name, List.of(name)).stream())
        .toList();
  }

  Kind kind() {
    return kind;
  }

  /** Throws a {@link Problem} with the row's fault. */
  ObjectNode event(List<String> cells, Function<String, Double> numbers) {
    ObjectNode event = Json.object();
    for (int i = 0; i < cells.size(); i++) {
      String cell = CsvTable.unguarded(cells.get(i));
      if (cell.isBlank()) {
        continue;
      }
      if (i >= paths.size()) {
        throw new Problem(
            Problem.Code.INVALID_BODY,
            "The row has more cells than the header's %d. Quote any cell that holds the separator."
                .formatted(paths.size()));
      }
      if (!paths.get(i).isEmpty()) {
        put(event, paths.get(i), value(paths.get(i), cell, numbers));
      }
    }
    // Such a row is more likely a sum or a remark than an event of this moment.
    if (paths.contains(List.of("date")) && !event.has("date")) {
      throw new Problem(
          Problem.Code.INVALID_BODY,
          "The row has no date. Give it one, or remove the row if it is no event.");
    }
    // A spreadsheet often has the time of day in a column of its own.
    JsonNode time = event.remove("time");
    return time == null
        ? event
        : event.put("date", event.path("date").asText().strip() + " " + time.asText().strip());
  }

  private static JsonNode value(List<String> path, String cell, Function<String, Double> numbers) {
    String field = path.get(0);
    if (field.equals("value")
        || field.equals("count")
        || (field.equals("values") && path.size() > 1)) {
      try {
        return DoubleNode.valueOf(numbers.apply(cell));
      } catch (Problem fault) {
        throw new Problem(
            fault.code(),
            "In the column %s: %s"
                .formatted(Text.quoted(path.get(path.size() - 1)), fault.getMessage()),
            fault);
      }
    }
    if (path.size() > 1
        || !(OBJECTS.contains(field) || (field.equals("tags") && cell.startsWith("[\"")))) {
      return TextNode.valueOf(cell);
    }
    try {
      return Json.MAPPER.readTree(cell);
    } catch (JsonProcessingException e) {
      throw new Problem(
          Problem.Code.INVALID_BODY, "The column %s must hold JSON.".formatted(field));
    }
  }

  private static void put(ObjectNode event, List<String> path, JsonNode value) {
    ObjectNode parent = event;
    for (String step : path.subList(0, path.size() - 1)) {
      parent = parent.get(step) instanceof ObjectNode inner ? inner : parent.putObject(step);
    }
    String last = path.get(path.size() - 1);
    if (parent.get(last) instanceof ObjectNode begun && value instanceof ObjectNode more) {
      begun.setAll(more);
    } else {
      parent.set(last, value);
    }
  }
}

package dev.stackroll.search.field;

import static java.util.stream.Collectors.joining;

import dev.stackroll.filter.Match;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.Text;
import dev.stackroll.model.formats.Uuids;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.LuceneRegex;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.GeoPoint;
import dev.stackroll.search.schema.StackColumns;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** A field that a filter can name. It turns what a term asks of it into a condition on columns. */
interface SearchField {
  Condition bind(Match match, TermContext context);

  /** Gives a field that looks for a value in each of the forms that it may be stored in. */
  default SearchField storedAs(Function<String, List<String>> forms) {
    return (match, context) ->
        match instanceof Match.Value value
            ? Condition.any(
                forms.apply(value.text()).stream()
                    .map(form -> bind(new Match.Value(form, value.quoted()), context))
                    .toList())
            : bind(match, context);
  }

  /** Makes a field that reads one column as its kind says. */
  static SearchField of(Column column) {
    return switch (column.kind()) {
      case LONG, DOUBLE, DATE -> numberOrDate(column);
      case BOOLEAN ->
          flag(Condition.is(column, true), Condition.is(column, false), Condition.exists(column));
      default -> (match, context) -> match.accept(new TextMatchBinder(column, context));
    };
  }

  private static SearchField numberOrDate(Column column) {
    return (match, context) -> {
      if (match instanceof Match.Exists) {
        return Condition.exists(column);
      }
      Match widened = match instanceof Match.Value value ? context.asRange(value) : match;
      if (widened instanceof Match.Range range) {
        return switch (column.kind()) {
          case DATE -> ClosedInterval.ofDates(range, context).on(column);
          case LONG -> ClosedInterval.ofLongs(range, context).on(column);
          default -> ClosedInterval.ofDoubles(range, context).on(column);
        };
      }
      String pattern = match instanceof Match.Wildcard ? "a wildcard" : "a regular expression";
      throw context.refuse("a value or a range, not " + pattern);
    };
  }

  static SearchField anyOf(List<SearchField> fields) {
    return (match, context) ->
        Condition.any(fields.stream().map(field -> field.bind(match, context)).toList());
  }

  /** Makes a true-or-false field that has an answer for every row. */
  static SearchField flag(Condition holds) {
    return flag(holds, Condition.not(holds), Condition.always());
  }

  private static SearchField flag(Condition yes, Condition no, Condition known) {
    return (match, context) -> {
      if (match instanceof Match.Exists) {
        return known;
      }
      return switch (match instanceof Match.Value value ? Text.lower(value.text()) : "") {
        case "true" -> yes;
        case "false" -> no;
        default -> throw context.refuse("true or false");
      };
    };
  }

  /** Refuses a misspelt status, which would otherwise just match nothing. */
  static SearchField status() {
    return (match, context) -> {
      if (match instanceof Match.Value value && StackStatus.parse(value.text()).isEmpty()) {
        throw context.refuse(
            Arrays.stream(StackStatus.values())
                .map(StackStatus::key)
                .collect(joining(", ", "one of ", "")));
      }
      return of(StackColumns.STATUS).bind(match, context);
    };
  }

  static SearchField user() {
    return anyOf(List.of(of(EventColumns.USER), of(EventColumns.USER_NAME)));
  }

  /** The id that a Sentry SDK gives to an event is stored as its reference. */
  static SearchField eventId() {
    SearchField own = of(EventColumns.ID).storedAs(StoredForms::ofHexId);
    return (match, context) ->
        match instanceof Match.Value value && Uuids.digitsOf(value.text()).isPresent()
            ? reference().bind(match, context)
            : own.bind(match, context);
  }

  static SearchField reference() {
    return of(EventColumns.REFERENCE).storedAs(typed -> Uuids.spellings(typed.strip()));
  }

  /** Makes a field for the value of the tags that have the form {@code key:value}. */
  static SearchField tagValue(Column tags, String key) {
    String prefix = tags.normalise(key + ":");
    return (match, context) -> {
      if (match instanceof Match.Value value) {
        return Condition.is(tags, prefix + tags.normalise(value.text()));
      }
      if (match instanceof Match.Wildcard wildcard) {
        return like(tags, prefix, wildcard.pattern());
      }
      if (match instanceof Match.Regex regex) {
        return like(tags, prefix, regex.pattern());
      }
      return match instanceof Match.Exists
          ? Condition.startsWith(tags, prefix)
          : of(tags).bind(match, context);
    };
  }

  /** The column has a term made of this text and then a match of the pattern. */
  static Condition like(Column column, String prefix, TextPattern pattern) {
    return Condition.like(column, LuceneRegex.quote(prefix) + LuceneRegex.of(pattern, column));
  }

  static SearchField data(String key) {
    return (match, context) -> match.accept(new DataMatchBinder(key, context));
  }

  /** A term gives a point, or two opposite corners of a box whose edges are included. */
  static SearchField geo() {
    return (match, context) -> {
      if (match instanceof Match.Exists) {
        return Condition.exists(EventColumns.LATITUDE);
      }
      Match box = match instanceof Match.Value value ? context.asRange(value) : match;
      if (box instanceof Match.Range range && range.lower() != null && range.upper() != null) {
        GeoPoint one = point(range.lower(), context);
        GeoPoint other = point(range.upper(), context);
        return Condition.all(
            spanning(EventColumns.LATITUDE, one.latitude(), other.latitude()),
            spanning(EventColumns.LONGITUDE, one.longitude(), other.longitude()));
      }
      throw context.refuse("a point such as 40.7,-74, or a box such as [41,-75 TO 40,-73]");
    };
  }

  private static GeoPoint point(Match.Bound bound, TermContext context) {
    return GeoPoint.parse(bound.text())
        .orElseThrow(
            () ->
                context.refuseAt(bound.position(), "a latitude and a longitude, such as 40.7,-74"));
  }

  private static Condition spanning(Column column, double one, double other) {
    return Condition.between(column, Math.min(one, other), Math.max(one, other));
  }
}

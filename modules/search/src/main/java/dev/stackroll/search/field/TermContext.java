package dev.stackroll.search.field;

import dev.stackroll.filter.Match;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.schema.DataTerms;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;

/** What is needed to read a term's values, or to refuse them at the right position. */
record TermContext(String field, int position, Instant now, ZoneId zone) {
  /** A lone value is the range from itself to itself. */
  Match.Range asRange(Match.Value value) {
    var bound = new Match.Bound(value.text(), true, position);
    return new Match.Range(bound, bound);
  }

  BigDecimal number(Match.Bound bound) {
    return DataTerms.number(bound.text())
        .orElseThrow(
            () -> refuseAt(bound.position(), "a number, not " + Text.quoted(bound.text())));
  }

  TimeRange period(Match.Bound bound) {
    try {
      return TimeParser.period(bound.text(), now, zone);
    } catch (Problem unreadable) {
      throw refuseAt(
          bound.position(),
          "a date such as 2026-03-15, 2026-03-15T10:30:00Z or now-7d, not "
              + Text.quoted(bound.text()));
    }
  }

  Problem refuse(String expected) {
    return refuseAt(position, expected);
  }

  Problem refuseAt(int at, String expected) {
    String subject = field.isEmpty() ? "A term with no field" : "The field " + Text.quoted(field);
    return Problem.at(Problem.Code.INVALID_FILTER, at, subject + " takes " + expected);
  }
}

package dev.stackroll.search.field;

import static dev.stackroll.search.schema.EventColumns.DATA;

import dev.stackroll.filter.Match;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.DataTerms;
import java.util.Objects;
import java.util.stream.Stream;

/** Binds a term on one key of an event's data. The term's own text says what type it asks for. */
record DataMatchBinder(String key, TermContext context) implements Match.Visitor<Condition> {
  @Override
  public Condition value(Match.Value value) {
    Condition equal = Condition.oneOf(DATA, DataTerms.equalTo(key, value.text()));
    return DataTerms.date(value.text()).isPresent()
        ? Condition.any(equal, range(context.asRange(value)))
        : equal;
  }

  @Override
  public Condition range(Match.Range range) {
    var bounds = Stream.of(range.lower(), range.upper()).filter(Objects::nonNull).toList();
    if (bounds.isEmpty()) {
      return exists(new Match.Exists());
    }
    return bounds.stream().allMatch(bound -> DataTerms.number(bound.text()).isPresent())
        ? ClosedInterval.ofDoubles(range, context)
            .map(end -> DataTerms.numberTerm(key, end))
            .on(DATA)
        : ClosedInterval.ofDates(range, context).map(end -> DataTerms.dateTerm(key, end)).on(DATA);
  }

  @Override
  public Condition wildcard(Match.Wildcard wildcard) {
    return like(wildcard.pattern());
  }

  @Override
  public Condition regex(Match.Regex regex) {
    return like(regex.pattern());
  }

  @Override
  public Condition exists(Match.Exists exists) {
    return Condition.startsWith(DATA, DataTerms.keyPrefix(key));
  }

  private Condition like(TextPattern pattern) {
    return SearchField.like(DATA, DataTerms.textPrefix(key), pattern);
  }
}

package dev.stackroll.search.field;

import static dev.stackroll.model.Problem.Code.INVALID_FILTER;
import static java.util.stream.Collectors.joining;

import dev.stackroll.filter.Filter;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.ValueCheck;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;

/** Turns a filter's syntax into a condition on columns, or refuses it at the term at fault. */
record FilterBinder(SearchFields fields, Instant now, ZoneId zone)
    implements Filter.Visitor<Condition> {
  private static final int SHARED_LETTERS_FOR_A_HINT = 3;

  /** Elasticsearch compiles each pattern several times over, and cannot be interrupted in that. */
  private static final int MAX_PATTERNS = 128;

  Condition bind(Filter filter) {
    Condition condition = filter.accept(this);
    long patterns =
        condition.tests().filter(test -> test.check() instanceof ValueCheck.Like).count();
    if (patterns > MAX_PATTERNS) {
      throw new Problem(
          INVALID_FILTER,
          ("The filter has more than %d regular expressions and wildcards, not counting plain"
                  + " prefixes. One with no field counts twelve times, and a release or a short list of them counts once.")
              .formatted(MAX_PATTERNS));
    }
    return condition;
  }

  @Override
  public Condition and(Filter.And and) {
    return Condition.all(bindEach(and.parts()));
  }

  @Override
  public Condition or(Filter.Or or) {
    return Condition.any(bindEach(or.parts()));
  }

  @Override
  public Condition not(Filter.Not not) {
    return Condition.not(not.inner().accept(this));
  }

  @Override
  public Condition term(Filter.Term term) {
    String name = Objects.requireNonNullElse(term.field(), SearchFields.NO_FIELD);
    SearchField field =
        fields
            .find(name)
            .orElseThrow(
                () -> Problem.at(INVALID_FILTER, term.fieldPosition(), unknownFieldMessage(name)));
    var context = new TermContext(name, term.matchPosition(), now, zone);
    return Condition.any(
        StoredForms.ofAccents(term.match()).stream()
            .map(form -> field.bind(form, context))
            .toList());
  }

  private List<Condition> bindEach(List<Filter> parts) {
    return parts.stream().map(part -> part.accept(this)).toList();
  }

  private String unknownFieldMessage(String name) {
    if (SearchFields.OF_EVENTS.find(name).isPresent()) {
      return "%s is a field of events, and this list has only stacks. Use /stack-rollups"
          .formatted(Text.quoted(name));
    }
    String start = Text.truncate(Text.lower(name), SHARED_LETTERS_FOR_A_HINT);
    String similar =
        fields.names().stream()
            .filter(known -> known.startsWith(start))
            .sorted()
            .collect(joining(", "));
    return "There is no field %s. %sPut quotes around text that holds a colon"
        .formatted(Text.quoted(name), similar.isEmpty() ? "" : "Similar fields: " + similar + ". ");
  }
}

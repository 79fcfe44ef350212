package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleFilter.is;
import static dev.stackroll.acceptance.searching.OracleFilter.term;
import static java.util.stream.Collectors.groupingBy;

import dev.stackroll.acceptance.searching.DocumentedField.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A condition on one side can be answered from an index, while an OR across events and stacks must
 * be worked out row by row. So each term is tried both ways.
 */
@Tag("stores")
class FieldsTest extends AgainstOracle {
  @Test
  void everyFormOfEveryKindOfEventFieldMatchesAloneAndUnderAnOr() {
    checkEveryForm(DocumentedField.OF_EVENTS, is("status", "snoozed"));
  }

  @Test
  void everyFormOfEveryKindOfStackFieldMatchesAloneAndUnderAnOr() {
    checkEveryForm(DocumentedField.OF_STACKS, is("level", "fatal"));
  }

  @Test
  void everyEventFieldMatchesAloneAndUnderAnOr() {
    checkEveryField(DocumentedField.OF_EVENTS, is("status", "snoozed"));
  }

  @Test
  void everyStackFieldMatchesAloneAndUnderAnOr() {
    checkEveryField(DocumentedField.OF_STACKS, is("level", "fatal"));
  }

  @Test
  void aTermWithNoFieldSearchesTheListedFields() {
    for (int round = 0; round < SeededChoices.ROUNDS; round++) {
      for (int i = 0; i < DocumentedField.DEFAULT_OF_EVENTS.size(); i++) {
        List<OracleFilter> forms = filters.withNoField(DocumentedField.DEFAULT_OF_EVENTS.get(i));
        checkBothWays(forms.get((i + round) % forms.size()), is("status", "snoozed"));
      }
    }
  }

  @Test
  void awkwardTextMatchesItselfAndNothingElse() {
    for (int i = 0; i < Vocabulary.AWKWARD.size() * SeededChoices.ROUNDS; i++) {
      String text = Vocabulary.AWKWARD.get(i % Vocabulary.AWKWARD.size());
      String stored = text.replace('\0', '\uFFFD');
      DocumentedField field =
          DocumentedField.named(dice.pick("tag", "tag", "data.plan", "cmd", "error.message"));
      OracleTextMatch match =
          dice.pick(
              List.of(
                  OracleTextMatch.bare(stored),
                  OracleTextMatch.phrase(stored),
                  field.kind() == Kind.WORDS
                      ? OracleTextMatch.phrase(stored)
                      : OracleTextMatch.wildcard(stored, '*', "")));
      Predicate<OracleFacts> test =
          field.any(String.class, v -> match.matches().test(field.kind(), v));
      checkBothWays(term(field.key() + ":" + match.text(), test), is("status", "snoozed"));
    }
  }

  @Test
  void noStackHasADescription() {
    checkBothWays(term("description:timeout", facts -> false), is("level", "fatal"));
  }

  /** Values in {@code data} and tags with a key are each a kind to themselves in the index. */
  private void checkEveryForm(List<DocumentedField> fields, OracleFilter otherSide) {
    var families =
        fields.stream()
            .collect(
                groupingBy(
                    field -> field.kind() + " " + field.key().matches("(data|ref|tags)\\..*"),
                    LinkedHashMap::new,
                    Collectors.toList()));
    for (int round = 0; round < SeededChoices.ROUNDS; round++) {
      for (List<DocumentedField> family : families.values()) {
        int forms = filters.eachForm(family.get(0)).size();
        for (int form = 0; form < forms; form++) {
          checkBothWays(filters.eachForm(dice.pick(family)).get(form), otherSide);
        }
      }
    }
  }

  private void checkEveryField(List<DocumentedField> fields, OracleFilter otherSide) {
    for (int round = 0; round < SeededChoices.ROUNDS; round++) {
      fields.forEach(field -> checkBothWays(dice.pick(filters.eachForm(field)), otherSide));
    }
  }

  private void checkBothWays(OracleFilter term, OracleFilter otherSide) {
    checkRanking(dice.percent(20) ? term.not() : term);
    checkRanking((dice.percent(20) ? term.not() : term).or(otherSide));
  }
}

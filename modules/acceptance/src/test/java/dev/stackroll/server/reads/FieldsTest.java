package dev.stackroll.server.reads;

import static dev.stackroll.server.reads.Condition.is;
import static dev.stackroll.server.reads.Condition.term;
import static java.util.stream.Collectors.groupingBy;

import dev.stackroll.server.reads.Field.Kind;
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
    checkEveryForm(Field.OF_EVENTS, is("status", "snoozed"));
  }

  @Test
  void everyFormOfEveryKindOfStackFieldMatchesAloneAndUnderAnOr() {
    checkEveryForm(Field.OF_STACKS, is("level", "fatal"));
  }

  @Test
  void everyEventFieldMatchesAloneAndUnderAnOr() {
    checkEveryField(Field.OF_EVENTS, is("status", "snoozed"));
  }

  @Test
  void everyStackFieldMatchesAloneAndUnderAnOr() {
    checkEveryField(Field.OF_STACKS, is("level", "fatal"));
  }

  @Test
  void aTermWithNoFieldSearchesTheListedFields() {
    for (int round = 0; round < Dice.ROUNDS; round++) {
      for (int i = 0; i < Field.DEFAULT_OF_EVENTS.size(); i++) {
        List<Condition> forms = filters.withNoField(Field.DEFAULT_OF_EVENTS.get(i));
        checkBothWays(forms.get((i + round) % forms.size()), is("status", "snoozed"));
      }
    }
  }

  @Test
  void awkwardTextMatchesItselfAndNothingElse() {
    for (int i = 0; i < Vocabulary.AWKWARD.size() * Dice.ROUNDS; i++) {
      String text = Vocabulary.AWKWARD.get(i % Vocabulary.AWKWARD.size());
      String stored = text.replace('\0', '\uFFFD');
      Field field = Field.named(dice.pick("tag", "tag", "data.plan", "cmd", "error.message"));
      TextMatch match =
          dice.pick(
              List.of(
                  TextMatch.bare(stored),
                  TextMatch.phrase(stored),
                  field.kind() == Kind.WORDS
                      ? TextMatch.phrase(stored)
                      : TextMatch.wildcard(stored, '*', "")));
      Predicate<Facts> test = field.any(String.class, v -> match.matches().test(field.kind(), v));
      checkBothWays(term(field.key() + ":" + match.text(), test), is("status", "snoozed"));
    }
  }

  @Test
  void noStackHasADescription() {
    checkBothWays(term("description:timeout", facts -> false), is("level", "fatal"));
  }

  /** Values in {@code data} and tags with a key are each a kind to themselves in the index. */
  private void checkEveryForm(List<Field> fields, Condition otherSide) {
    var families =
        fields.stream()
            .collect(
                groupingBy(
                    field -> field.kind() + " " + field.key().matches("(data|ref|tags)\\..*"),
                    LinkedHashMap::new,
                    Collectors.toList()));
    for (int round = 0; round < Dice.ROUNDS; round++) {
      for (List<Field> family : families.values()) {
        int forms = filters.eachForm(family.get(0)).size();
        for (int form = 0; form < forms; form++) {
          checkBothWays(filters.eachForm(dice.pick(family)).get(form), otherSide);
        }
      }
    }
  }

  private void checkEveryField(List<Field> fields, Condition otherSide) {
    for (int round = 0; round < Dice.ROUNDS; round++) {
      fields.forEach(field -> checkBothWays(dice.pick(filters.eachForm(field)), otherSide));
    }
  }

  private void checkBothWays(Condition term, Condition otherSide) {
    checkRanking(dice.percent(20) ? term.not() : term);
    checkRanking((dice.percent(20) ? term.not() : term).or(otherSide));
  }
}

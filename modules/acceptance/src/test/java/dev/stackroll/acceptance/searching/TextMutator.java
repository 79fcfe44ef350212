package dev.stackroll.acceptance.searching;

import java.util.List;

/** Damages text a little, as a slip of the hand or a careless program would. */
record TextMutator(SeededChoices dice, List<String> insertions) {
  String mutate(String text) {
    var mutant = new StringBuilder(text);
    for (int edits = 1 + dice.below(3); edits > 0 && !mutant.isEmpty(); edits--) {
      int from = dice.below(mutant.length());
      int to = Math.min(mutant.length(), from + 1 + dice.below(4));
      switch (dice.below(7)) {
        case 0, 1 -> mutant.insert(from, dice.pick(insertions));
        case 2, 3 -> mutant.replace(from, to, dice.pick(insertions));
        case 4 -> mutant.delete(from, to);
        case 5 -> mutant.insert(from, mutant.substring(from, to));
        default -> mutant.setLength(from);
      }
    }
    return mutant.toString();
  }
}

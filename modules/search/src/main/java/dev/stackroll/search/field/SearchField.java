package dev.stackroll.search.field;

import dev.stackroll.filter.Match;
import dev.stackroll.search.condition.Condition;

/** What a name in a filter means. */
interface SearchField {
  Condition bind(Match match, TermContext context);
}

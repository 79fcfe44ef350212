package dev.stackroll.search.field;

import dev.stackroll.filter.Match;
import dev.stackroll.search.condition.Condition;

/** A field that a filter can name. It turns what a term asks of it into a condition on columns. */
interface SearchField {
  Condition bind(Match match, TermContext context);
}

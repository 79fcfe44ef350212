/**
 * The fields that a filter on stacks and events can name, and the condition that each makes of a
 * term. Start at {@code SearchFields}.
 */
package dev.stackroll.search.field;

/** The fields that a filter on stacks and events can name, and what each makes of a term. */
package dev.stackroll.search.field;

/**
 * Conditions on index columns, and their two renderings: Query DSL, which Lucene answers from its
 * indexes, and ES|QL, which also works after a join. Both must give the same truth for every row.
 */
package dev.stackroll.search.condition;

/**
 * Plans and runs each read in ES|QL; start at {@code stacks.StackRanking}. A join costs far more
 * than anything else, so every plan groups first and joins as few rows as an exact answer allows.
 */
package dev.stackroll.search.query;

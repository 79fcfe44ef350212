/** Reads pages of stacks with their figures. Start at {@code StackRanking}. */
package dev.stackroll.search.query.stacks;

/** How fast a page of stacks is ranked, beside the two other ways of doing it. */
package dev.stackroll.bench.ranking;

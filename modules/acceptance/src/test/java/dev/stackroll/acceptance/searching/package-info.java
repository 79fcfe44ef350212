/**
 * Acceptance tests of the read routes, over HTTP and on the real stores.
 *
 * <p>{@code StackTraffic} generates events together with the facts that the manual promises about
 * them, and {@code SearchOracle} answers each query from those facts by brute force. Neither may
 * use the filter or search modules, or the two sides could share a mistake.
 *
 * <p>{@code -Dstackroll.seed=N} picks another world and other filters, and {@code
 * -Dstackroll.rounds=N} runs N times as many generated filters.
 */
package dev.stackroll.acceptance.searching;

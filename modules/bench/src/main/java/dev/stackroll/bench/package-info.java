/**
 * The benchmarks, one package each, with the baselines that they measure against. No baseline is
 * part of the product. {@code docs/reference/performance.md} holds the current figures.
 */
package dev.stackroll.bench;

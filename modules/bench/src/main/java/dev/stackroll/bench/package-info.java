/**
 * The benchmarks, one package each, with their baselines, none of which is part of the product.
 * {@code BenchMain} lists them, and {@code docs/reference/performance.md} has the current figures.
 */
package dev.stackroll.bench;

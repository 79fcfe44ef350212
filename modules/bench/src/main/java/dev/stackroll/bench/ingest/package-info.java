/**
 * Measures the write path. Two baselines, and the harness of the rollup path, need the product's
 * package-private classes, and so lie in {@code dev.stackroll.ingest} and {@code
 * dev.stackroll.rollup} of this module.
 */
package dev.stackroll.bench.ingest;

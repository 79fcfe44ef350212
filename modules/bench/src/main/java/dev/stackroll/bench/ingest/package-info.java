/**
 * Measures the write path. Start at {@code IngestBenchmark}, which runs each {@code *Part}.
 *
 * <p>Two baselines of the rollup path need package-private classes of the product, and so lie in
 * its packages, though in this module: {@code PooledRollups} in {@code dev.stackroll.ingest}, and
 * {@code OwnRowsBaseline} in {@code dev.stackroll.rollup.writer}.
 */
package dev.stackroll.bench.ingest;

/** {@code StartBenchmark} times a restart, and measures the memory of the processes at rest. */
package dev.stackroll.bench.start;

/** Times analytics against Elasticsearch on raw events. Start at {@code ReportsBenchmark}. */
package dev.stackroll.bench.reports;

package dev.stackroll.analytics;

import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.QueryLimits;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;

/**
 * What the analytics verticles stand on. Each part is usable from any verticle.
 *
 * @param postgres for work that needs connections of its own
 */
// SHIM: give each class the parts that it needs.
public record Services(
    Database database,
    PostgresSettings postgres,
    Elasticsearch elasticsearch,
    WritePath writePath,
    Projects projects,
    AnalyticsRules rules,
    QueryLimits queryLimits,
    Clock clock,
    MeterRegistry meters) {}

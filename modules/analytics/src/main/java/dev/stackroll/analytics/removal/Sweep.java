package dev.stackroll.analytics.removal;

import com.google.common.collect.Maps;
import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.backfill.Backfills;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.search.IndexNames;
import dev.stackroll.search.IndexSpace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One pass over everything that should no longer be stored. */
final class Sweep {
  private final Services services;
  private final ProjectDeletion deletion;
  private final RowExpiry rows;
  private final RawExpiry raw;
  private final MonthExpiry months;
  private final IndexSpace space;

  /** One part that fails, such as a table in use, holds up no other. */
  private static final class Parts {
    /** More mean that a store is down, and each further part would only wait for it. */
    private static final int MAX_FAILURES = 20;

    private final List<Problem> failures = new ArrayList<>();

    void attempt(Runnable part) {
      try {
        part.run();
      } catch (Problem failure) {
        failures.add(failure);
        if (failures.size() == MAX_FAILURES) {
          requireAll();
        }
      }
    }

    void requireAll() {
      if (!failures.isEmpty()) {
        throw failures.get(0);
      }
    }
  }

  Sweep(Services services, ProjectDeletion deletion) {
    this.services = services;
    this.deletion = deletion;
    rows = new RowExpiry(services.database());
    raw = new RawExpiry(services);
    months = new MonthExpiry(services);
    space = new IndexSpace(services.elasticsearch());
  }

  void run() {
    var parts = new Parts();
    deletion.pending().forEach(id -> parts.attempt(() -> deletion.finish(id)));

    Instant now = services.clock().instant();
    Map<Long, Rules> rules = rulesOfAll();
    // Asked last: a backfill that starts later claims nothing before these rules' cutoffs.
    Set<Long> building = new Backfills(services.database()).projectsBuilding().await();

    for (Tier tier : Tier.values()) {
      rules.forEach((id, own) -> parts.attempt(() -> rows.expire(id, own, tier, now)));
    }
    IndexNames names = services.elasticsearch().names();
    for (RawKind kind : RawKind.values()) {
      parts.attempt(() -> months.expire(kind, rules, building, now));
      Maps.filterKeys(rules, id -> !building.contains(id))
          .forEach((id, own) -> parts.attempt(() -> raw.expire(id, own, kind, now)));
    }
    for (String alias : List.of(names.events(), names.hits(), names.stacks(), names.rollups())) {
      parts.attempt(() -> space.expunge(alias).await());
    }
    parts.requireAll();
    services.meters().counter("stackroll.sweeps").increment();
  }

  private Map<Long, Rules> rulesOfAll() {
    Map<Long, Rules> rules = new TreeMap<>();
    // No project's rules can go meanwhile, since only this thread removes them.
    for (AnalyticsRules.Key key : services.projects().rulesInForce().await()) {
      rules.put(key.projectId(), services.rules().version(key).await());
    }
    return rules;
  }
}

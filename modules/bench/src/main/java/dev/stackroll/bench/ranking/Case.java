package dev.stackroll.bench.ranking;

import dev.stackroll.search.query.Metric;
import java.util.ArrayList;
import java.util.List;

/**
 * A sort and a filter.
 *
 * @param esql the filter as the join-first baseline writes it
 */
record Case(String name, Metric metric, boolean descending, String filter, String esql) {
  static final Case BY_TOTAL = sorted(Metric.TOTAL, true);

  /** Every sort, and filters from the widest to the narrowest. */
  static List<Case> all() {
    List<Case> cases = new ArrayList<>();
    for (Metric metric : Metric.values()) {
      cases.add(sorted(metric, true));
      cases.add(sorted(metric, false));
    }
    cases.add(filtered("90% of stacks", "status:open", "stack_status == \"open\""));
    cases.add(filtered("10% of stacks", "status:fixed", "stack_status == \"fixed\""));
    cases.add(filtered("1% of stacks", "critical:true", "stack_critical"));
    cases.add(filtered("no stack", "status:snoozed", "stack_status == \"snoozed\""));
    cases.add(filtered("the lowest-ranked third", "_exists_:links", "stack_links IS NOT NULL"));
    cases.add(filtered("the 100 lowest-ranked", "status:ignored", "stack_status == \"ignored\""));
    cases.add(
        filtered(
            "a mixed OR",
            "status:fixed OR level:error",
            "(stack_status == \"fixed\" OR level == \"error\")"));
    return cases;
  }

  String sort() {
    return (descending ? "-" : "") + metric.column();
  }

  static Case sorted(Metric metric, boolean descending) {
    return new Case(
        "sort=" + (descending ? "-" : "") + metric.column(), metric, descending, "", "true");
  }

  private static Case filtered(String passing, String filter, String esql) {
    return new Case(passing + " (`" + filter + "`)", Metric.TOTAL, true, filter, esql);
  }
}

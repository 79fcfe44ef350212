package dev.stackroll.bench.ranking;

import dev.stackroll.search.query.selection.StackFigure;
import java.util.ArrayList;
import java.util.List;

/** A sort and a filter. The baselines that join take the same filter as {@code esql}. */
record RankingCase(
    String name, StackFigure figure, boolean descending, String filter, String esql) {
  static final RankingCase BY_TOTAL = sorted(StackFigure.TOTAL, true);
  static final RankingCase OPEN =
      filtered("90% of stacks", "status:open", "stack_status == \"open\"");

  /** Gives every sort, and filters from the widest to the narrowest. */
  static List<RankingCase> all() {
    List<RankingCase> cases = new ArrayList<>();
    for (StackFigure figure : StackFigure.values()) {
      cases.add(sorted(figure, true));
      cases.add(sorted(figure, false));
    }
    cases.add(OPEN);
    cases.add(filtered("10% of stacks", "status:fixed", "stack_status == \"fixed\""));
    cases.add(filtered("1% of stacks", "critical:true", "stack_critical"));
    cases.add(filtered("no stack", "status:snoozed", "stack_status == \"snoozed\""));
    cases.add(filtered("the lowest-ranked third", "_exists_:links", "stack_links IS NOT NULL"));
    cases.add(filtered("the 100 lowest-ranked", "status:ignored", "stack_status == \"ignored\""));
    String mixed = "(stack_status == \"fixed\" OR level == \"warn\")";
    cases.add(filtered("a mixed OR", "status:fixed OR level:warn", mixed));
    return cases;
  }

  String sort() {
    return (descending ? "-" : "") + figure.column();
  }

  static RankingCase sorted(StackFigure figure, boolean descending) {
    String name = "sort=" + (descending ? "-" : "") + figure.column();
    return new RankingCase(name, figure, descending, "", "true");
  }

  private static RankingCase filtered(String passing, String filter, String esql) {
    return new RankingCase(passing + " (`" + filter + "`)", StackFigure.TOTAL, true, filter, esql);
  }
}

package dev.stackroll.bench.faults;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What the server shows beside what the ledger holds, figure by figure. */
record LedgerAudit(List<Line> lines) {
  /** One figure. Losses and doubles are summed apart, so that they cannot cancel out. */
  record Line(FigureName figure, TotalWithDates expected, TotalWithDates shown) {
    long lost() {
      return Math.max(0, expected.total() - shown.total());
    }

    long doubled() {
      return Math.max(0, shown.total() - expected.total());
    }

    boolean misdated() {
      return !expected.first().equals(shown.first()) || !expected.last().equals(shown.last());
    }
  }

  static LedgerAudit of(
      Map<FigureName, TotalWithDates> expected, Map<FigureName, TotalWithDates> shown) {
    return new LedgerAudit(
        Sets.union(expected.keySet(), shown.keySet()).stream()
            .map(
                figure ->
                    new Line(
                        figure,
                        expected.getOrDefault(figure, TotalWithDates.NONE),
                        shown.getOrDefault(figure, TotalWithDates.NONE)))
            .toList());
  }

  LedgerAudit only(FigureName.Kind kind) {
    return new LedgerAudit(lines.stream().filter(line -> line.figure().kind() == kind).toList());
  }

  List<Line> differences() {
    return lines.stream().filter(line -> !line.expected().equals(line.shown())).toList();
  }

  long expected() {
    return sum(line -> line.expected().total());
  }

  long lost() {
    return sum(Line::lost);
  }

  long doubled() {
    return sum(Line::doubled);
  }

  long misdated() {
    return lines.stream().filter(Line::misdated).count();
  }

  private long sum(ToLongFunction<Line> amount) {
    return lines.stream().mapToLong(amount).sum();
  }
}

package dev.stackroll.bench.faults;

import com.google.common.collect.Sets;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.faults.Figures.Kind;
import dev.stackroll.bench.faults.Figures.Total;
import java.util.List;
import java.util.function.ToLongFunction;

/** Compares what the server shows with what the ledger holds, figure by figure. */
public record LedgerAudit(List<Line> lines) {
  private static final int DIFFERENCES_SHOWN = 20;

  /** One figure. Losses and doubles are summed apart, so that they cannot cancel out. */
  record Line(Figures.Name figure, Total expected, Total shown) {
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

  static LedgerAudit of(Figures expected, Figures shown) {
    return new LedgerAudit(
        Sets.union(expected.byName.keySet(), shown.byName.keySet()).stream()
            .map(name -> new Line(name, expected.get(name), shown.get(name)))
            .toList());
  }

  public LedgerAudit only(Kind kind) {
    return new LedgerAudit(lines.stream().filter(line -> line.figure().kind() == kind).toList());
  }

  public List<Line> differences() {
    return lines.stream().filter(line -> !line.expected().equals(line.shown())).toList();
  }

  public long expected() {
    return sum(line -> line.expected().total());
  }

  public long lost() {
    return sum(Line::lost);
  }

  public long doubled() {
    return sum(Line::doubled);
  }

  long misdated() {
    return lines.stream().filter(Line::misdated).count();
  }

  /** Ends in a table of targets, to which the caller may add rows. */
  public void report(BenchmarkReport report) {
    report.table("Figures", "Compared", "Their sum", "Lost", "Doubled", "Wrong dates");
    for (Kind kind : Kind.values()) {
      LedgerAudit some = only(kind);
      report.line(
          "| %s | %,d | %,d | %d | %d | %d |",
          kind.description(),
          some.lines().size(),
          some.expected(),
          some.lost(),
          some.doubled(),
          some.misdated());
    }
    differences().stream().limit(DIFFERENCES_SHOWN).forEach(line -> report.line("%n%s", line));
    report.targets();
    report.atMost("Lost", (double) lost(), 0);
    report.atMost("Doubled", (double) doubled(), 0);
    report.atMost("Wrong dates", (double) misdated(), 0);
  }

  private long sum(ToLongFunction<Line> amount) {
    return lines.stream().mapToLong(amount).sum();
  }
}

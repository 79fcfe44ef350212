package dev.stackroll.ingest.support;

import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The meters of the write path. The rollup writers add their own. */
public final class IngestMetrics {
  /** The figures of the pipeline's health that each node keeps for itself. */
  public record Counts(long retainedRows, long eventsAccepted, long flushFailures) {
    public Counts plus(Counts other) {
      return new Counts(
          retainedRows + other.retainedRows,
          eventsAccepted + other.eventsAccepted,
          flushFailures + other.flushFailures);
    }
  }

  private static final String DROPPED = "Events acknowledged and not stored";

  private final MeterRegistry meters;
  private final Counter accepted;
  private final Counter invalid;
  private final Counter repeats;
  private final Counter discarded;
  private final Counter deadLettered;
  private final Counter failedFlushes;
  private final Timer flushes;
  private final AtomicLong retainedRows = new AtomicLong();

  public IngestMetrics(MeterRegistry meters, JournalBacklog backlog) {
    this.meters = meters;
    accepted = counter("events.accepted", "Events acknowledged, the dropped ones included");
    invalid =
        counter("events.rejected", "Entries of a post that were no event", "reason", "invalid");
    repeats = counter("events.dropped", DROPPED, "reason", "repeat");
    discarded = counter("events.dropped", DROPPED, "reason", "discarded");
    deadLettered = counter("dead.letters", "Events that the index refused for good");
    failedFlushes = counter("flush.failures", "Flushes that failed, to be retried");
    flushes =
        Timer.builder("stackroll.flush")
            .description("Flush rounds that wrote rows, from cut to checkpoint")
            .register(meters);
    gauge("journal.depth", "Events in the journal", backlog::events);
    gauge("journal.bytes", "Compressed size of the journal's records", backlog::bytes);
    gauge(
        "journal.age.seconds",
        "Age of the oldest event in the journal",
        () -> backlog.age().toMillis() / 1e3);
    gauge("rollup.retained.rows", "Rows that workers keep after a failed flush", retainedRows::get);
  }

  public void answered(int acceptedEvents, int invalidEntries) {
    accepted.increment(acceptedEvents);
    invalid.increment(invalidEntries);
  }

  /** This counts posts, because the events of most refused posts are never read. */
  public void refused(Throwable failure) {
    String reason = failure instanceof Problem problem ? Text.lower(problem.code().name()) : "bug";
    counter("posts.refused", "Posts refused as a whole", "reason", reason).increment();
  }

  public void dropped(int asRepeats, int asDiscarded) {
    repeats.increment(asRepeats);
    discarded.increment(asDiscarded);
  }

  public void droppedAtIntake(String reason, int events) {
    accepted.increment(events);
    counter("events.dropped", DROPPED, "reason", reason).increment(events);
  }

  public void deadLettered(int events) {
    deadLettered.increment(events);
  }

  public void retainedRowsChanged(int by) {
    retainedRows.addAndGet(by);
  }

  public void flushed(Timer.Sample started) {
    started.stop(flushes);
  }

  public void flushFailed() {
    failedFlushes.increment();
  }

  public Counts counts() {
    return new Counts(retainedRows.get(), (long) accepted.count(), (long) failedFlushes.count());
  }

  private Counter counter(String name, String description, String... tags) {
    return Counter.builder("stackroll." + name)
        .description(description)
        .tags(tags)
        .register(meters);
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder("stackroll." + name, value).description(description).register(meters);
  }
}

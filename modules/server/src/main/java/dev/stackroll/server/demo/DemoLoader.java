package dev.stackroll.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.stacks.StackTriage;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.StackStatus;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.protocol.tracking.HitDeriver;
import dev.stackroll.protocol.tracking.TrackFormat;
import dev.stackroll.protocol.tracking.TrackingOptions;
import dev.stackroll.protocol.tracking.VisitorPlace;
import dev.stackroll.server.cli.ProgressBar;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts the shop's days in order, and triages its stacks on the way. It blocks. */
final class DemoLoader {
  private static final Logger LOG = LoggerFactory.getLogger(DemoLoader.class);

  /** Posts are accepted faster than they are indexed, so flushes keep the progress bar true. */
  private static final int DAYS_PER_FLUSH = 9;

  private final Project project;
  private final WritePath writePath;
  private final StackTriage triage;
  private final Clock clock;
  private final EventReader reader = new EventReader(BodyLimits.DEFAULT);
  private final TrackingOptions options = TrackingOptions.DEFAULT;
  private final Set<DemoFault> triaged = new HashSet<>();

  DemoLoader(Project project, WritePath writePath, StackTriage triage, Clock clock) {
    this.project = project;
    this.writePath = writePath;
    this.triage = triage;
    this.clock = clock;
  }

  void send(DayGenerator days) {
    LOG.info(
        "Filling the demo project with {} days of a shop's visits and errors", DayGenerator.DAYS);
    var progress =
        new ProgressBar(new PrintWriter(System.err, true, UTF_8), DayGenerator.DAYS, "days");
    try {
      for (int done = 1; done <= DayGenerator.DAYS; done++) {
        send(days.day(DayGenerator.DAYS - done));
        if (done % DAYS_PER_FLUSH == 0 || done == DayGenerator.DAYS) {
          writePath.flush().await();
        }
        progress.show(done);
      }
    } finally {
      progress.end();
    }
  }

  /** An error joins only its visitor's latest session, so nobody may come twice in a day. */
  private void send(DemoDay day) {
    post(day.tracked(), new TrackFormat(new HitDeriver(options, VisitorPlace.Locator.NONE)));
    post(
        day.occurrences().stream().map(DemoDay.Occurrence::event).toList(),
        PostFormat.EXCEPTIONLESS);
    for (DemoDay.Occurrence occurrence : day.occurrences()) {
      if (occurrence.fault().isTriaged() && triaged.add(occurrence.fault())) {
        triage(occurrence);
      }
    }
  }

  private void post(List<ObjectNode> events, PostFormat format) {
    if (events.isEmpty()) {
      return;
    }
    PostReceipt receipt = writePath.submit(project, submission(events), null, format).await();
    if (!receipt.rejected().isEmpty()) {
      throw new IllegalStateException("The demo made a bad event: " + receipt.rejected().get(0));
    }
  }

  /** A fix names a later release, so the stack regresses if that release has the fault too. */
  private void triage(DemoDay.Occurrence first) {
    List<String> ids = new ArrayList<>();
    reader.read(
        submission(List.of(first.event())),
        (stacked, index) -> ids.add(Ids.stackId(project.id(), stacked.signature().hash(), 0)));
    var target = new StackTriage.Target(ProjectScope.of(project.id()), ids);

    if (first.fault().ignored()) {
      triage.setStatus(target, StackStatus.IGNORED).await();
    } else {
      triage.markFixed(target, first.fault().fixedIn()).await();
    }
  }

  private Submission submission(List<ObjectNode> events) {
    return new Submission(
        Json.bytes(events), null, UTF_8, clock.instant(), project.timeZone(), null, null);
  }
}

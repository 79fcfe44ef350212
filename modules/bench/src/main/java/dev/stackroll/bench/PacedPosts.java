package dev.stackroll.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.model.Project;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.server.Stackroll;
import java.time.Instant;
import java.time.ZoneOffset;

/** Hands posts to a server in this JVM, no faster than it can index them. */
public final class PacedPosts {
  /** The backlog stays so small that the last flush ends within its time limit. */
  private static final int MAX_BACKLOG = 100_000;

  private static final int POLL_MILLIS = 50;

  private PacedPosts() {}

  public static void submit(Stackroll stackroll, Project project, byte[] body, PostFormat format)
      throws InterruptedException {
    stackroll.writePath().submit(project, submissionOf(body), null, format).await();
    while (stackroll.writePath().backlog() > MAX_BACKLOG) {
      Thread.sleep(POLL_MILLIS);
    }
  }

  public static Submission submissionOf(byte[] body) {
    return new Submission(body, null, UTF_8, Instant.now(), ZoneOffset.UTC, null, null);
  }
}

package dev.stackroll.maintenance.removal;

import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.RemoteCodec.Target;
import java.time.Duration;
import java.util.List;

/** The requests that {@link RemovalVerticle} answers, beside {@link RuleChanges#EXPIRE}. */
public final class RemovalEndpoints {
  /** The id is a tracked event's {@code visitor}, or a user's identity or e-mail address. */
  public record Person(long projectId, String id) {
    /** Keeps the id out of logs. */
    @Override
    public String toString() {
      return "A person in project " + projectId;
    }
  }

  /**
   * What an erasure removed.
   *
   * @param otherIds were sent with the erased address, and keep their other events
   */
  public record Erased(long events, List<String> otherIds) {}

  /** A caller stops waiting after this time, but the work goes on. */
  private static final Duration DEADLINE = Duration.ofHours(1);

  /** Answers once all the events are gone. */
  public static final Endpoint<Person, Erased> ERASE =
      new Endpoint<>("removal.erase", DEADLINE, new RemoteCodec<>(Target.SINGLETON_NODE) {});

  /** Answers once the project has vanished from every read. Its data goes in the background. */
  public static final Endpoint<Long, Nothing> DELETE_PROJECT =
      new Endpoint<>(
          "removal.delete-project",
          Duration.ofMinutes(1),
          new RemoteCodec<>(Target.SINGLETON_NODE) {});

  /** Answers after a sweep that started no earlier than the request. */
  public static final Endpoint<Nothing, Nothing> SWEEP =
      new Endpoint<>("removal.sweep", DEADLINE, new RemoteCodec<>(Target.SINGLETON_NODE) {});

  private RemovalEndpoints() {}
}

package dev.stackroll.api.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.model.Text;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Holds the users of a project's keys to its allowed origins and rates. All callers share one. */
public final class SubmissionGate {
  /** Past this many keys, those that are least in use start again with a full bucket. */
  private static final int MAX_KEYS = 20_000;

  /** The limit is part of the cache's key, so that a changed limit starts a new bucket. */
  private record LimitedKey(String key, long perMinute) {}

  private final Projects projects;
  private final ProjectSettings settings;
  private final Clock clock;
  private final Cache<LimitedKey, KeyRate> rates =
      Caffeine.newBuilder().maximumSize(MAX_KEYS).build();

  public SubmissionGate(Projects projects, ProjectSettings settings, Clock clock) {
    this.projects = projects;
    this.settings = settings;
    this.clock = clock;
  }

  /** Gives the key's holder, now tied to its rate. A sender that names no origin passes. */
  public Future<Caller> admit(Need need, Caller holder, String key, @Nullable String origin) {

    long projectId = holder.onlyProject().orElseThrow();
    return projects
        .find(projectId)
        .map(NotFound.ifEmpty("project", projectId))
        .compose(
            project ->
                settings
                    .read(projectId, SubmissionSettings.SECTION)
                    .map(limits -> rateOf(limits, key.equals(project.key()), origin)))
        .map(perMinute -> need == Need.CONFIGURE_CLIENT ? holder : charge(holder, key, perMinute));
  }

  private static long rateOf(SubmissionSettings limits, boolean isPublic, @Nullable String origin) {
    if (isPublic && origin != null && !limits.allows(origin)) {
      throw Refusal.forbidden(
          "This project takes no events from %s. Add it to allowed_origins in its submission settings."
              .formatted(Text.quoted(origin)));
    }
    return isPublic ? limits.keyEventsPerMinute() : limits.serverKeyEventsPerMinute();
  }

  private Caller charge(Caller holder, String key, long perMinute) {
    Instant now = clock.instant();
    KeyRate rate = rates.get(new LimitedKey(key, perMinute), fresh -> new KeyRate(perMinute, now));
    rate.admit(now);
    return new Caller(null, holder.scope(), rate, null);
  }
}

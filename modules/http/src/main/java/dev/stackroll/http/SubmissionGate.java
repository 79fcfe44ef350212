package dev.stackroll.http;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** Holds the users of a project's keys to its origins and rates. */
final class SubmissionGate {
  private static final Pattern PATH_OF_URL = Pattern.compile("(?<![:/])/.*");

  private final Backend backend;
  private final Allowances allowances;

  SubmissionGate(Backend backend, Allowances allowances) {
    this.backend = backend;
    this.allowances = allowances;
  }

  /** Gives the holder of the key, now tied to its rate. */
  Future<Caller> admit(Route.Need need, Caller holder, String key, HttpServerRequest request) {
    return admit(need, holder, key, originOf(request));
  }

  /** The same for a caller outside HTTP, which has no origin. */
  Future<Caller> admitProgram(Route.Need need, Caller holder, String key) {
    return admit(need, holder, key, Optional.empty());
  }

  private Future<Caller> admit(
      Route.Need need, Caller holder, String key, Optional<String> origin) {
    long projectId = holder.onlyProject().orElseThrow();
    return backend
        .project(projectId)
        .compose(
            project ->
                backend
                    .projectSettings()
                    .read(projectId, SubmissionSettings.SECTION)
                    .map(
                        settings -> {
                          boolean isPublic = key.equals(project.key());
                          if (isPublic) {
                            origin.ifPresent(named -> requireOrigin(settings, named));
                          }
                          return need == Route.Need.CONFIGURE_CLIENT
                              ? holder
                              : charge(
                                  holder,
                                  key,
                                  isPublic
                                      ? settings.keyEventsPerMinute()
                                      : settings.serverKeyEventsPerMinute());
                        }));
  }

  private Caller charge(Caller holder, String key, long perMinute) {
    Instant now = backend.clock().instant();
    KeyRate rate = allowances.rateOf(key, perMinute, now);
    rate.admit(now);
    return new Caller(null, holder.scope(), rate, null);
  }

  /** A server names no origin, and passes. An image request names only the page that made it. */
  private static Optional<String> originOf(HttpServerRequest request) {
    return Optional.ofNullable(request.getHeader(HttpHeaders.ORIGIN))
        .or(
            () ->
                Optional.ofNullable(request.getHeader(HttpHeaders.REFERER))
                    .map(referrer -> PATH_OF_URL.matcher(referrer).replaceFirst("")));
  }

  private static void requireOrigin(SubmissionSettings settings, String origin) {
    if (!settings.allows(origin)) {
      throw new Problem(
          Problem.Code.FORBIDDEN,
          "This project takes no events from %s. Add it to allowed_origins in its submission settings."
              .formatted(Text.quoted(origin)));
    }
  }
}

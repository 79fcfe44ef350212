package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.stackroll.catalog.ReleaseHealth;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.sentry.EnvelopeLimits;
import dev.stackroll.protocol.sentry.SentryPost;
import io.vertx.core.Future;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Speaks Sentry's ingestion protocol, and shows the health of releases that its sessions tell. */
final class SentryRoutes {
  private static final String REASON = "X-Sentry-Error";
  private static final Pattern KEY_IN_HEADER =
      Pattern.compile("\\bsentry_key\\s*+=\\s*+([^,\\s]++)");
  private static final Pattern KEY_IN_DSN = Pattern.compile("://([^:@/]++)[^@/]*+@");

  private final Backend backend;
  private final Posts storePosts;
  private final Posts envelopePosts;
  private final Reads reads;
  private final ReleaseHealth health;
  private final EnvelopeLimits envelopeLimits;

  SentryRoutes(Backend backend, HttpSettings settings) {
    this.backend = backend;
    envelopeLimits = settings.envelopeLimits();
    storePosts = new Posts(backend, settings.maxBodyBytes());
    envelopePosts = new Posts(backend, envelopeLimits.maxSentBytes());
    reads = new Reads(backend);
    health = new ReleaseHealth(backend.database());
  }

  List<Route> routes() {
    return List.of(
        Route.post(
                "/api/:project/envelope",
                Route.Need.SUBMIT,
                call -> submit(call, envelopePosts, SentryPost::envelope))
            .withKeyFrom(call -> key(call, true))
            .withReasonIn(REASON),
        Route.post(
                "/api/:project/store",
                Route.Need.SUBMIT,
                call -> submit(call, storePosts, SentryPost::store))
            .withKeyFrom(call -> key(call, false))
            .withReasonIn(REASON),
        Route.get(Route.PROJECT_API + "/releases", Route.Need.READ, this::releases)
            .taking(ParameterNames.TIME.and("environment", "limit", "skip")));
  }

  /** Only a request with no other key has its body read before it is admitted. */
  private Future<String> key(Call call, boolean isEnvelope) {
    Set<String> keys = new HashSet<>();
    call.parameters().find("sentry_key").ifPresent(keys::add);
    for (String header : List.of("X-Sentry-Auth", "Authorization")) {
      match(KEY_IN_HEADER, call.header(header)).ifPresent(keys::add);
    }
    Optional.ofNullable(call.header("Authorization"))
        .flatMap(Credentials::ofHeader)
        .ifPresent(keys::add);
    if (keys.size() > 1) {
      throw new Problem(Problem.Code.FORBIDDEN, "The request names two different keys. Send one.");
    }
    Future<Optional<String>> found =
        keys.isEmpty() && isEnvelope
            ? call.body(envelopeLimits.maxSentBytes())
                .map(
                    body ->
                        SentryPost.dsnIn(envelopePosts.submission(call, body, ZoneOffset.UTC))
                            .flatMap(dsn -> match(KEY_IN_DSN, dsn)))
            : Future.succeededFuture(keys.stream().findFirst());
    return found
        .map(
            key ->
                key.orElseThrow(
                    () ->
                        new Problem(
                            Problem.Code.UNAUTHENTICATED,
                            "The request has no key. Give the SDK the project's DSN.")))
        .compose(key -> requireProject(call, key));
  }

  private Future<String> requireProject(Call call, String key) {
    return backend
        .projects()
        .findByKey(key)
        .map(
            project -> {
              if (project.isPresent()
                  && !Long.toString(project.get().id()).equals(call.pathParameter("project"))) {
                throw new Problem(
                    Problem.Code.FORBIDDEN,
                    "The key belongs to another project. Copy the DSN whole.");
              }
              return key;
            });
  }

  private static Optional<String> match(Pattern pattern, @Nullable String text) {
    return pattern
        .matcher(Strings.nullToEmpty(text))
        .results()
        .map(found -> found.group(1))
        .findFirst();
  }

  private Future<Reply> submit(Call call, Posts posts, Function<SentryPost, Format> format) {
    var post = new SentryPost(envelopeLimits);
    return posts
        .submit(call, format.apply(post))
        .compose(receipt -> health.record(call.projectId(), post.sessions()))
        .map(
            stored -> {
              post.skipped()
                  .forEachEntry(
                      (type, items) ->
                          backend
                              .meters()
                              .counter("stackroll.sentry.items.skipped", "type", type)
                              .increment(items));
              return Reply.ok(Json.object().put("id", post.eventId()).removeNulls());
            });
  }

  private Future<Reply> releases(Call call) {
    Parameters parameters = call.parameters();
    int limit = Reads.limit(parameters, ReleaseHealth.MAX_RELEASES);
    int skip = parameters.number("skip", 0, Integer.MAX_VALUE).orElse(0);
    return reads
        .selection(call)
        .compose(
            selection ->
                backend
                    .analytics()
                    .rules()
                    .current(call.projectId())
                    .map(
                        rules ->
                            TimeParser.range(selection.time(), selection.now(), selection.zone())
                                .from(rules.retention().stacked().cutoff(selection.now()))))
        .compose(
            range ->
                health.byRelease(
                    call.projectId(),
                    range,
                    parameters.find("environment").orElse(null),
                    limit,
                    skip))
        .map(all -> Reply.list(all, SentryRoutes::view));
  }

  private static JsonNode view(ReleaseHealth.Figures figures) {
    return Json.object()
        .put("release", figures.release())
        .put("first_session", figures.firstSession().toString())
        .put("sessions", figures.sessions())
        .put("errored", figures.errored())
        .put("crashed", figures.crashed())
        .put("abnormal", figures.abnormal())
        .put("unhandled", figures.unhandled())
        .put(
            "crash_free_rate",
            (double) (figures.sessions() - figures.crashed()) / figures.sessions());
  }
}

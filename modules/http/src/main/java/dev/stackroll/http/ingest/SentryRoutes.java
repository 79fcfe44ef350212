package dev.stackroll.http.ingest;

import static dev.stackroll.model.Problem.Code.UNAUTHENTICATED;

import com.google.common.base.Strings;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.catalog.releases.ReleaseHealth;
import dev.stackroll.http.auth.ForeignProtocol;
import dev.stackroll.http.auth.SentKeys;
import dev.stackroll.http.core.HttpCall;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.sentry.SentryPost;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Speaks Sentry's ingestion protocol. */
@Doc(tag = "clients", reply = "The event is committed.")
public record SentryRoutes(
    PostReader posts, Projects projects, ReleaseHealth health, MeterRegistry meters)
    implements ForeignProtocol {
  private static final Pattern KEY_IN_HEADER =
      Pattern.compile("\\bsentry_key\\s*+=\\s*+([^,\\s]++)");
  private static final Pattern KEY_IN_DSN = Pattern.compile("://([^:@/]++)[^@/]*+@");

  public record SentryReply(@Nullable String id) {}

  @Route(at = "POST /api/{project}/envelope", needs = Need.SUBMIT)
  @Doc(
      summary = "Submit a Sentry envelope, whose attachments are dropped",
      parameters = SentFormats.SentryKey.class,
      body = @Doc.Content(type = "application/x-sentry-envelope"),
      bodyNote = "By default it may be 20 MiB as sent, and 200 MiB after decompression.")
  public Future<SentryReply> submitSentryEnvelope(HttpCall call) {
    return submit(
        call, call.settings().envelopeLimits().maxSentBytes(), SentryPost::envelopeFormat);
  }

  @Route(at = "POST /api/{project}/store", needs = Need.SUBMIT)
  @Doc(
      summary = "Submit one Sentry event",
      parameters = SentFormats.SentryKey.class,
      body = @Doc.Content)
  public Future<SentryReply> submitSentryStore(HttpCall call) {
    return submit(call, call.settings().maxBodyBytes(), SentryPost::storeFormat);
  }

  @Override
  public String reasonHeader() {
    return "X-Sentry-Error";
  }

  /** Only an envelope with no other key has its body read before it is admitted. */
  @Override
  public Future<String> findKey(Operation operation, HttpCall call) {
    Optional<String> beside = keyBesideBody(call);
    Future<Optional<String>> found =
        beside.isEmpty() && operation.path().endsWith("/envelope")
            ? keyInEnvelope(call)
            : Future.succeededFuture(beside);
    String noKey = "The request has no key. Give the SDK the project's DSN.";
    return found
        .map(key -> key.orElseThrow(() -> new Problem(UNAUTHENTICATED, noKey)))
        .compose(
            key -> projects.findByKey(key).map(owner -> requireProjectInPath(call, key, owner)));
  }

  private static Optional<String> keyBesideBody(HttpCall call) {
    Set<String> keys = new HashSet<>();
    String authorization = call.header("Authorization");
    call.parameters().find("sentry_key").ifPresent(keys::add);
    match(KEY_IN_HEADER, call.header("X-Sentry-Auth")).ifPresent(keys::add);
    match(KEY_IN_HEADER, authorization).ifPresent(keys::add);
    Optional.ofNullable(authorization).flatMap(SentKeys::ofHeader).ifPresent(keys::add);
    if (keys.size() > 1) {
      throw Refusal.forbidden("The request names two different keys. Send one.");
    }
    return keys.stream().findFirst();
  }

  private Future<Optional<String>> keyInEnvelope(HttpCall call) {
    return call.body(call.settings().envelopeLimits().maxSentBytes())
        .map(body -> SentryPost.dsnIn(posts.submission(call, body, ZoneOffset.UTC)))
        .map(dsn -> match(KEY_IN_DSN, dsn.orElse(null)));
  }

  private static String requireProjectInPath(HttpCall call, String key, Optional<Project> owner) {
    if (owner.isPresent()
        && !Long.toString(owner.get().id()).equals(call.pathParameter("project"))) {
      throw Refusal.forbidden("The key belongs to another project. Copy the DSN whole.");
    }
    return key;
  }

  private static Optional<String> match(Pattern pattern, @Nullable String text) {
    Matcher matcher = pattern.matcher(Strings.nullToEmpty(text));
    return matcher.find() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  private Future<SentryReply> submit(
      HttpCall call, int maxBytes, Function<SentryPost, PostFormat> format) {
    var post = new SentryPost(call.settings().envelopeLimits());
    return posts
        .submit(call, maxBytes, format.apply(post))
        .compose(receipt -> health.record(call.projectId(), post.sessions()))
        .map(
            stored -> {
              post.skippedItemTypes().forEachEntry(this::countSkipped);
              return new SentryReply(post.eventId());
            });
  }

  private void countSkipped(String itemType, int items) {
    meters.counter("stackroll.sentry.items.skipped", "type", itemType).increment(items);
  }
}

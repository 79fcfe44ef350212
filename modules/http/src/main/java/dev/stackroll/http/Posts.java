package dev.stackroll.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.stackroll.ingest.Receipt;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Rejection;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.protocol.tracking.Tracker;
import dev.stackroll.protocol.tracking.TrackingOptions;
import io.vertx.core.Future;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hands the body of a request to the write path, in whichever format its route speaks. */
final class Posts {
  private static final Pattern CHARSET =
      Pattern.compile(";\\s*charset=\"?([^\";\\s]+)", Pattern.CASE_INSENSITIVE);

  private final Backend backend;
  private final int maxBodyBytes;

  Posts(Backend backend, int maxBodyBytes) {
    this.backend = backend;
    this.maxBodyBytes = maxBodyBytes;
  }

  /** To the caller's project. */
  Future<Receipt> submit(Call call, Format format) {
    return backend
        .project(call.projectId())
        .compose(
            project ->
                call.body(maxBodyBytes)
                    .compose(
                        body ->
                            submit(
                                call,
                                project,
                                submission(call, body, project.timeZone()),
                                format)));
  }

  Future<Receipt> submit(Call call, Project project, Submission post, Format format) {
    return submit(call.caller(), project, post, call.header("Idempotency-Key"), format);
  }

  Future<Receipt> submit(
      Caller caller,
      Project project,
      Submission post,
      @Nullable String idempotencyKey,
      Format format) {
    return backend
        .writePath()
        .submit(project, post, idempotencyKey, format)
        .onSuccess(receipt -> caller.spend(receipt.accepted()));
  }

  /** What the tracker drops counts as accepted, since sending it again would not help. */
  Future<Receipt> withTracker(
      long projectId, Place.Locator places, Function<Tracker, Future<Receipt>> submit) {
    return backend
        .projectSettings()
        .read(projectId, TrackingOptions.SECTION)
        .map(options -> new Tracker(options, places))
        .compose(
            tracker ->
                submit
                    .apply(tracker)
                    .map(
                        receipt -> {
                          tracker
                              .dropped()
                              .forEachEntry(
                                  (reason, events) ->
                                      backend.writePath().countDropped(reason, events));
                          return new Receipt(
                              receipt.accepted() + tracker.dropped().size(),
                              receipt.repeats(),
                              receipt.rejected());
                        }));
  }

  Submission submission(Call call, byte[] body, ZoneId zone) {
    String agent = call.header("User-Agent");
    String client = call.header("X-Exceptionless-Client");
    return new Submission(
        body,
        call.header("Content-Encoding"),
        charset(call),
        backend.clock().instant(),
        zone,
        call.senderAddress(),
        client != null ? client : agent,
        agent);
  }

  static Reply accepted(Receipt receipt) {
    return Reply.json(202, view(receipt));
  }

  static ObjectNode view(Receipt receipt) {
    ObjectNode json = Json.object().put("accepted", receipt.accepted());
    ArrayNode rejected = json.putArray("rejected");
    for (Rejection rejection : receipt.rejected()) {
      rejected.addObject().put("index", rejection.index()).put("reason", rejection.reason());
    }
    return json;
  }

  /** The media type itself is not read: the body shows its form, and curl calls it a web form. */
  private static Charset charset(Call call) {
    Matcher named = CHARSET.matcher(Strings.nullToEmpty(call.header("Content-Type")));
    try {
      return named.find() ? Charset.forName(named.group(1)) : UTF_8;
    } catch (IllegalArgumentException unknown) {
      throw new Problem(
          Problem.Code.UNSUPPORTED_MEDIA_TYPE,
          "The charset %s is unknown. Send UTF-8.".formatted(Text.quoted(named.group(1))));
    }
  }
}

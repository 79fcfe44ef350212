package dev.stackroll.http.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.stackroll.api.events.EventSubmissions;
import dev.stackroll.http.core.HttpCall;
import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.tracking.BrowserEvent;
import dev.stackroll.protocol.tracking.HitDeriver;
import io.vertx.core.Future;
import java.nio.charset.Charset;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the body and the headers of a post, and submits it in the format that its route speaks. */
public record PostReader(EventSubmissions submissions, Clock clock) {
  private static final Pattern CHARSET =
      Pattern.compile(";\\s*charset=\"?([^\";\\s]+)", Pattern.CASE_INSENSITIVE);

  Future<PostReceipt> submit(HttpCall call, PostFormat format) {
    return submit(call, call.settings().maxBodyBytes(), format);
  }

  Future<PostReceipt> submit(HttpCall call, int maxBytes, PostFormat format) {
    return submissions
        .project(call.projectId())
        .compose(
            project ->
                call.body(maxBytes)
                    .map(body -> submission(call, body, project.timeZone()))
                    .compose(post -> submit(call, project, post, format)));
  }

  /** Submits a post that has no body, since its format makes the event from the query. */
  Future<PostReceipt> submitWithoutBody(HttpCall call, Function<Project, PostFormat> format) {
    return submissions
        .project(call.projectId())
        .compose(
            project -> {
              Submission post = submission(call, new byte[0], project.timeZone());
              return submit(call, project, post, format.apply(project));
            });
  }

  /** Submits analytics events whose sender is a server, and so is not their visitor. */
  Future<PostReceipt> submitTracked(HttpCall call, Function<HitDeriver, PostFormat> format) {
    return submissions.withHitDeriver(
        call.projectId(), null, deriver -> submit(call, format.apply(deriver)));
  }

  Future<PostReceipt> submitFromBrowser(
      HttpCall call, long projectId, byte[] body, BrowserEvent event) {
    Submission post = submission(call, body, ZoneOffset.UTC);
    return submissions.withHitDeriver(
        projectId,
        call.senderPlace(),
        deriver ->
            submissions
                .project(projectId)
                .compose(project -> submit(call, project, post, event.asFormat(deriver))));
  }

  Submission submission(HttpCall call, byte[] body, ZoneId zone) {
    String agent = call.header("User-Agent");
    String client = call.header("X-Exceptionless-Client");
    return new Submission(
        body,
        call.header("Content-Encoding"),
        charset(call),
        clock.instant(),
        zone,
        call.senderAddress(),
        client != null ? client : agent,
        agent);
  }

  private Future<PostReceipt> submit(
      HttpCall call, Project project, Submission post, PostFormat format) {
    return submissions.submit(call.caller(), project, post, call.header("Idempotency-Key"), format);
  }

  /** The media type itself is not read: the body shows its form, and curl calls it a web form. */
  private static Charset charset(HttpCall call) {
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

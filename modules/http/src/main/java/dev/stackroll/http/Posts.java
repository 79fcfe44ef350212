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
import io.vertx.core.Future;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hands the body of a request to the write path, in whichever format its route speaks. */
final class Posts {
  private static final Pattern CHARSET =
      Pattern.compile(";\\s*charset=\"?([^\";\\s]+)", Pattern.CASE_INSENSITIVE);

  private final Backend backend;
  private final Reads reads;
  private final int maxBodyBytes;

  Posts(Backend backend, int maxBodyBytes) {
    this.backend = backend;
    this.reads = new Reads(backend);
    this.maxBodyBytes = maxBodyBytes;
  }

  /** To the caller's project. */
  Future<Receipt> submit(Call call, Format format) {
    return reads
        .project(call.projectId())
        .compose(
            project ->
                read(call, project)
                    .compose(
                        post ->
                            backend
                                .writePath()
                                .submit(project, post, call.header("Idempotency-Key"), format)));
  }

  Future<Submission> read(Call call, Project project) {
    Charset charset = charset(call);
    String client = call.header("X-Exceptionless-Client");
    return call.body(maxBodyBytes)
        .map(
            body ->
                new Submission(
                    body,
                    call.header("Content-Encoding"),
                    charset,
                    backend.clock().instant(),
                    project.timeZone(),
                    call.senderAddress(),
                    client != null ? client : call.header("User-Agent")));
  }

  static Reply accepted(Receipt receipt) {
    ObjectNode json = Json.object().put("accepted", receipt.accepted());
    ArrayNode rejected = json.putArray("rejected");
    for (Rejection rejection : receipt.rejected()) {
      rejected.addObject().put("index", rejection.index()).put("reason", rejection.reason());
    }
    return Reply.json(202, json);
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

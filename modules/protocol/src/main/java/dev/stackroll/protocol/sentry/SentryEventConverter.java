package dev.stackroll.protocol.sentry;

import static dev.stackroll.protocol.sentry.SentryFields.firstText;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import dev.stackroll.model.Json;
import dev.stackroll.model.formats.Levels;
import dev.stackroll.protocol.body.UnvalidatedJson;
import dev.stackroll.protocol.visitors.IpAddresses;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts a Sentry event to the Exceptionless format. A field of the wrong type is left out. */
final class SentryEventConverter {
  static final String DEFAULT_ENVIRONMENT = "production";

  private static final int MAX_BREADCRUMBS = 100;
  private static final Pattern URL =
      Pattern.compile(
          "(?:(?<scheme>\\w++)://(?:[^/@]*+@)?(?<host>[^/?#:]*+)(?::(?<port>\\d{1,5}))?)?"
              + "(?<path>[^?#]*+)(?:\\?(?<query>[^#]*+))?.*",
          Pattern.DOTALL);

  private final JsonNode sent;
  private final List<String> notes;
  private final @Nullable String senderAddress;
  private final ObjectNode event = Json.object();
  private final ObjectNode data = event.putObject("data");

  SentryEventConverter(UnvalidatedJson sent, @Nullable String senderAddress) {
    this.sent = sent.json();
    this.notes = sent.notes();
    this.senderAddress = senderAddress;
  }

  /** The caller adds the id and the date, which depend on the envelope. */
  ObjectNode convert() {
    var errors = new SentryErrorConverter(sent, notes);
    var message = SentryMessage.of(sent);
    boolean isError = errors.isError(message.template() != null);
    String environment = firstText(sent.path("environment"));
    event
        .put("type", isError ? "error" : "log")
        .put("message", message.formatted())
        .put("source", firstText(sent.path("logger"), sent.path("transaction")))
        .put("release", firstText(sent.path("release")))
        .put("environment", requireNonNullElse(environment, DEFAULT_ENVIRONMENT))
        .set("tags", SentryFields.asMap(sent.path("tags")));
    data.put("@level", Levels.usualName(sent.path("level").asText("error")));
    if (isError) {
      event.put("handled", errors.isHandled());
      data.set("@error", errors.convertError());
    }
    new SentryStacking(sent, message, data).addToData();
    if (!isError) {
      addCallStack(errors.callStack());
    }
    addUser();
    addRequest();
    addContextsAndExtras();
    return event;
  }

  private void addCallStack(ArrayNode frames) {
    if (!frames.isEmpty()) {
      data.putObject("@error").set("stack_trace", frames);
    }
  }

  private void addUser() {
    JsonNode user = sent.path("user");
    List<String> notCustom = List.of("id", "username", "name", "ip_address", "geo");
    data.putObject("@user")
        .put("identity", firstText(user.path("id"), user.path("email"), user.path("username")))
        .put("name", firstText(user.path("username"), user.path("name"), user.path("email")))
        .set("data", SentryFields.asMap(user).deepCopy().remove(notCustom));
  }

  private void addRequest() {
    JsonNode sentRequest = sent.path("request");
    ObjectNode headers = SentryFields.asMap(sentRequest.path("headers"));
    ObjectNode request =
        data.putObject("@request")
            .put("client_ip_address", clientAddress(headers))
            .put("user_agent", firstText(header(headers, "user-agent")))
            .put("referrer", firstText(header(headers, "referer")));
    addUrl(sentRequest, request);
    request.set("headers", headers);
    request.set("cookies", SentryFields.asCookies(sentRequest.path("cookies")));
    SentryFields.copyIfPresent(sentRequest, "method", request, "http_method");
    SentryFields.copyIfPresent(sentRequest, "data", request, "post_data");
  }

  private @Nullable String clientAddress(ObjectNode headers) {
    String address =
        firstText(
            sent.at("/user/ip_address"),
            header(headers, "x-forwarded-for"),
            sent.at("/request/env/REMOTE_ADDR"));
    boolean asksForSender =
        address == null
            ? sent.at("/sdk/settings/infer_ip").asText().equals("auto")
            : address.equals(IpAddresses.SENDER_PLACEHOLDER);
    return asksForSender ? senderAddress : address;
  }

  private static void addUrl(JsonNode sentRequest, ObjectNode request) {
    Matcher url = URL.matcher(Strings.nullToEmpty(firstText(sentRequest.path("url"))));
    if (url.matches()) {
      String scheme = url.group("scheme");
      JsonNode query =
          sentRequest.hasNonNull("query_string")
              ? sentRequest.path("query_string")
              : TextNode.valueOf(Strings.nullToEmpty(url.group("query")));
      request
          .put("host", url.group("host"))
          .put("port", url.group("port"))
          .put("path", url.group("path"))
          .put("is_secure", scheme == null ? null : scheme.equals("https"))
          .set("query_string", SentryFields.asQuery(query));
    }
  }

  private static JsonNode header(ObjectNode headers, String name) {
    return headers
        .propertyStream()
        .filter(each -> each.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private void addContextsAndExtras() {
    JsonNode contexts = sent.path("contexts");
    data.putObject("@environment")
        .put("machine_name", firstText(sent.path("server_name")))
        .put("o_s_name", firstText(contexts.at("/os/name")))
        .put("o_s_version", firstText(contexts.at("/os/version")))
        .put("runtime_version", firstText(contexts.at("/runtime/version")));
    Stream.of("platform", "transaction", "dist", "contexts")
        .forEach(field -> SentryFields.copyIfPresent(sent, field, data, field));
    List<JsonNode> breadcrumbs = SentryFields.objectList(sent.path("breadcrumbs"));
    if (!breadcrumbs.isEmpty()) {
      int firstKept = Math.max(0, breadcrumbs.size() - MAX_BREADCRUMBS);
      data.putArray("breadcrumbs").addAll(breadcrumbs.subList(firstKept, breadcrumbs.size()));
    }
    for (var extra : SentryFields.asMap(sent.path("extra")).properties()) {
      String key = extra.getKey();
      data.set(key.startsWith("@") || data.has(key) ? "extra." + key : key, extra.getValue());
    }
  }
}

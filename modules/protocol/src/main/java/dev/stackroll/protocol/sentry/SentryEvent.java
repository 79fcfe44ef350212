package dev.stackroll.protocol.sentry;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.Addresses;
import dev.stackroll.protocol.stacking.Stacking;
import java.net.URL;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a Sentry event into Stackroll's shape. A field of the wrong type is left out. */
final class SentryEvent {
  static final String USUAL_ENVIRONMENT = "production";

  private static final int MAX_BREADCRUMBS = 100;
  private static final Map<String, String> LEVELS =
      Map.of("log", "info", "critical", "fatal", "warning", "warn");
  private static final Pattern VARIABLE = Pattern.compile("\\{\\{\\s*+([\\w.]++)\\s*+}}");
  private static final Pattern URL =
      Pattern.compile(
          "(?:(\\w++)://(?:[^/@]*+@)?([^/?#:]*+)(?::(\\d{1,5}))?)?([^?#]*+)(?:\\?([^#]*+))?.*",
          Pattern.DOTALL);

  private final JsonNode sent;
  private final @Nullable String senderAddress;
  private final ObjectNode event = Json.object();
  private final ObjectNode data = event.putObject("data");
  private @Nullable String signatureMessage;

  SentryEvent(JsonNode sent, @Nullable String senderAddress) {
    this.sent = sent;
    this.senderAddress = senderAddress;
  }

  /** Leaves out the id and the date. */
  ObjectNode convert() {
    var errors = new SentryErrors(sent);
    String level = Text.lower(sent.path("level").asText("error"));
    event
        .put("type", errors.exist() ? "error" : "log")
        .put("message", message())
        .put("source", Loose.text(sent.path("logger"), sent.path("transaction")));
    event
        .put("release", Loose.text(sent.path("release")))
        .put(
            "environment",
            requireNonNullElse(Loose.text(sent.path("environment")), USUAL_ENVIRONMENT))
        .set("tags", Loose.map(sent.path("tags")));
    data.put("@level", LEVELS.getOrDefault(level, level));
    if (errors.exist()) {
      event.put("handled", errors.handled());
      data.set("@error", errors.convert(sent));
    }
    addStacking(errors.exist());
    addUser();
    addRequest();
    addOwnData();
    return event;
  }

  private JsonNode logEntry() {
    return sent.path("logentry").isObject() ? sent.path("logentry") : sent.path("message");
  }

  private @Nullable String template() {
    return Loose.text(
        logEntry().path("message"), logEntry().path("formatted"), sent.path("message"));
  }

  private @Nullable String message() {
    String formatted = Loose.text(logEntry().path("formatted"));
    String template = template();
    if (formatted != null || template == null) {
      return formatted;
    }
    Iterator<JsonNode> parameters = logEntry().path("params").elements();
    return Pattern.compile("%[sd]")
        .matcher(template)
        .replaceAll(
            slot ->
                Matcher.quoteReplacement(
                    parameters.hasNext() ? parameters.next().asText() : slot.group()));
  }

  /**
   * Stackroll's own rules put all of a source's logs in one stack, and all frameless errors of a
   * type. Sentry's users expect the message to decide.
   */
  private void addStacking(boolean isError) {
    ObjectNode parts =
        data.putObject("@stack")
            .put("title", isError ? null : message())
            .putObject("signature_data");
    List<String> fingerprint =
        sent.path("fingerprint")
            .valueStream()
            .filter(entry -> entry.isValueNode() && !entry.isNull())
            .map(entry -> substituted(entry.asText()))
            .toList();
    List<String> own =
        fingerprint.stream().filter(entry -> !entry.equals(Stacking.AUTOMATIC)).toList();
    if (own.size() < fingerprint.size() || own.isEmpty()) {
      JsonNode error = data.path("@error");
      if (!isError) {
        parts.put("Type", "log").put(Stacking.SOURCE, Loose.text(sent.path("logger")));
        addMessage(parts, Strings.nullToEmpty(template()));
      } else if (error.findValues("stack_trace").stream().allMatch(JsonNode::isEmpty)) {
        parts.put(Stacking.EXCEPTION_TYPE, error.path("type").textValue());
        addMessage(parts, error.path("message").asText(""));
      } else if (!own.isEmpty()) {
        parts.put("Default", Stacking.AUTOMATIC);
      }
    }
    if (!own.isEmpty()) {
      parts.put("Fingerprint", Json.MAPPER.valueToTree(own).toString());
    }
  }

  private void addMessage(ObjectNode parts, String message) {
    signatureMessage = message;
    parts.put(Stacking.MESSAGE, Stacking.masked(message));
  }

  /** The message that decides the converted event's stack, as it was sent, if one does. */
  @Nullable String signatureMessage() {
    return signatureMessage;
  }

  private String substituted(String entry) {
    Matcher variable = VARIABLE.matcher(entry);
    return !variable.matches()
        ? entry
        : switch (variable.group(1)) {
          case "default" -> Stacking.AUTOMATIC;
          case "transaction", "level", "logger" -> sent.path(variable.group(1)).asText();
          case "type", "error.type" -> data.at("/@error/type").asText();
          case "message", "error.value" ->
              data.at("/@error/message").asText(Strings.nullToEmpty(template()));
          default -> entry;
        };
  }

  private void addUser() {
    JsonNode user = sent.path("user");
    ObjectNode own =
        data.putObject("@user")
            .put("identity", Loose.text(user.path("id"), user.path("email"), user.path("username")))
            .put("name", Loose.text(user.path("username"), user.path("name"), user.path("email")));
    own.putObject("data")
        .setAll(
            Loose.map(user)
                .deepCopy()
                .<ObjectNode>without(List.of("id", "username", "name", "ip_address", "geo")));
  }

  private void addRequest() {
    JsonNode sentRequest = sent.path("request");
    ObjectNode request = data.putObject("@request");
    ObjectNode headers = Loose.map(sentRequest.path("headers"));
    String address =
        Loose.text(
            sent.at("/user/ip_address"),
            header(headers, "x-forwarded-for"),
            sentRequest.at("/env/REMOTE_ADDR"));
    boolean asksForSender =
        address == null
            ? sent.at("/sdk/settings/infer_ip").asText().equals("auto")
            : address.equals(Addresses.OF_SENDER);
    request
        .put("client_ip_address", asksForSender ? senderAddress : address)
        .put("user_agent", Loose.text(header(headers, "user-agent")))
        .put("referrer", Loose.text(header(headers, "referer")));
    Matcher url = URL.matcher(Strings.nullToEmpty(Loose.text(sentRequest.path("url"))));
    if (url.matches()) {
      request
          .put("host", url.group(2))
          .put("port", url.group(3))
          .put("path", url.group(4))
          .put("is_secure", url.group(1) == null ? null : url.group(1).equals("https"));
      request.set(
          "query_string",
          Loose.map(
              sentRequest.hasNonNull("query_string")
                  ? sentRequest.path("query_string")
                  : TextNode.valueOf(Strings.nullToEmpty(url.group(5))),
              '&'));
    }
    request
        .<ObjectNode>set("headers", headers)
        .set("cookies", Loose.map(sentRequest.path("cookies"), ';'));
    Loose.copy(sentRequest, "method", request, "http_method");
    Loose.copy(sentRequest, "data", request, "post_data");
  }

  private static JsonNode header(ObjectNode headers, String name) {
    return headers
        .propertyStream()
        .filter(each -> each.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private void addOwnData() {
    JsonNode contexts = sent.path("contexts");
    data.putObject("@environment")
        .put("machine_name", Loose.text(sent.path("server_name")))
        .put("o_s_name", Loose.text(contexts.at("/os/name")))
        .put("o_s_version", Loose.text(contexts.at("/os/version")))
        .put("runtime_version", Loose.text(contexts.at("/runtime/version")));
    Stream.of("platform", "transaction", "dist", "contexts")
        .forEach(field -> Loose.copy(sent, field, data, field));
    List<JsonNode> breadcrumbs = Loose.values(sent.path("breadcrumbs"));
    if (!breadcrumbs.isEmpty()) {
      data.putArray("breadcrumbs")
          .addAll(
              breadcrumbs.subList(
                  Math.max(0, breadcrumbs.size() - MAX_BREADCRUMBS), breadcrumbs.size()));
    }
    Loose.map(sent.path("extra"))
        .forEachEntry(
            (key, value) ->
                data.set(key.startsWith("@") || data.has(key) ? "extra." + key : key, value));
  }
}

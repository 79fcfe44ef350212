package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.stackroll.model.EmailAddresses;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.secrets.SecretKeys;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Scrubs one event as schema 13 did, so that the signature that it had then can be found again. The
 * result is only ever hashed. Stored stacks depend on these rules, so they can never change.
 */
final class FormerScrubbing {
  private static final String FILTERED = "[Filtered]";

  private static final List<String> ANYWHERE_IN_KEY =
      List.of(
          "password",
          "passwd",
          "passphrase",
          "secret",
          "authorization",
          "cookie",
          "credential",
          "apikey",
          "privatekey",
          "accesskey",
          "creditcard",
          "cardnumber");

  private static final List<String> AT_END_OF_KEY = List.of("token", "pwd", "cvv", "cvc");

  private static final Pattern PAIR =
      Pattern.compile(
          "(?<![\\w.%\\[\\]-])([\\w.%\\[\\]-]{1,64}+)(?:=|\"\\s?:\\s?(?=\"))(\"[^\"]*+\"?|'[^']*+'?|)");

  private static final Pattern BARE_VALUE = Pattern.compile("[^&;\\s\"']*+");

  private static final Pattern IN_URL_OR_HEADER =
      Pattern.compile("(://[^/\\s:@]{0,100}+:)[^/\\s@]{1,200}+(?=@)|(\\bBearer )[\\w.~+/=-]{8,}+");

  /** A signature is made of these, which may stand in the event or in its data. */
  private static final List<String> SIGNED_FIELDS =
      List.of(
          "type", "source", "message", "release", "@version", "@error", "@simple_error", "@stack");

  private final SecretKeys projectKeys;
  private final List<com.google.re2j.Pattern> projectPatterns;
  private boolean sawAddress;

  FormerScrubbing(SecretKeys projectKeys, List<com.google.re2j.Pattern> projectPatterns) {
    this.projectKeys = projectKeys;
    this.projectPatterns = projectPatterns;
  }

  /** The parts of an event that can decide its signature. They are not copied. */
  static ObjectNode signedParts(ObjectNode event) {
    // Only a missing page is signed by its request, which is often large.
    boolean withRequest = event.path("type").asText().strip().equals("404");
    return pick(event, withRequest).set("data", pick(event.path("data"), withRequest));
  }

  private static ObjectNode pick(JsonNode fields, boolean withRequest) {
    ObjectNode picked = Json.object();
    for (var field : fields.properties()) {
      if (SIGNED_FIELDS.contains(field.getKey())
          || (withRequest && field.getKey().equals("@request"))) {
        picked.set(field.getKey(), field.getValue());
      }
    }
    return picked;
  }

  /**
   * Gives a scrubbed copy of the signed parts. It shares the frames that no scrubbing touches with
   * the event.
   */
  ObjectNode scrubbedCopy(ObjectNode event) {
    ObjectNode parts = signedParts(event);
    for (var field : parts.properties()) {
      if (!field.getKey().equals("type")) {
        field.setValue(value(field.getValue(), false));
      }
    }
    return parts;
  }

  /** Whether the copy may hold an e-mail address, which a signature no longer does. */
  boolean sawAddress() {
    return sawAddress;
  }

  private JsonNode value(JsonNode value, boolean secret) {
    if (value instanceof ObjectNode object) {
      ObjectNode copy = Json.object();
      object.forEachEntry((key, member) -> copy.set(key, member(key, member, secret)));
      return copy;
    }
    if (value.isArray()) {
      ArrayNode copy = Json.array();
      value.forEach(item -> copy.add(value(item, secret)));
      return copy;
    }
    if (secret && (value.isTextual() || value.isNumber())) {
      return TextNode.valueOf(FILTERED);
    }
    if (!value.isTextual()) {
      return value;
    }
    String sent = value.asText();
    sawAddress |= EmailAddresses.mayHoldOne(sent);
    return TextNode.valueOf(Text.cut(text(sent), Math.max(sent.length(), EventSchema.NAME_CHARS)));
  }

  private JsonNode member(String key, JsonNode value, boolean secret) {
    if (key.equals("stack_trace") && value.isArray() && !secret) {
      ArrayNode frames = Json.array();
      value.forEach(frame -> frames.add(frame(frame)));
      return frames;
    }
    return value(value, secret || isSecret(key));
  }

  private JsonNode frame(JsonNode frame) {
    if (frame instanceof ObjectNode object && object.has("data")) {
      return object.deepCopy().set("data", value(object.get("data"), false));
    }
    boolean mayBeScrubbedNow =
        frame.has("parameters") || frame.path("file_name").asText().contains("://");
    return mayBeScrubbedNow ? frame.deepCopy() : frame;
  }

  private String text(String sent) {
    String text =
        sent.indexOf('=') >= 0 || sent.indexOf('"') >= 0 ? withoutSecretPairs(sent) : sent;
    if (text.contains("://") || text.contains("Bearer ")) {
      text = IN_URL_OR_HEADER.matcher(text).replaceAll("$1$2" + FILTERED);
    }
    for (com.google.re2j.Pattern pattern : projectPatterns) {
      text = pattern.matcher(text).replaceAll(FILTERED);
    }
    return text;
  }

  private String withoutSecretPairs(String text) {
    var kept = new StringBuilder();
    int done = 0;
    Matcher pair = PAIR.matcher(text);
    for (int from = 0; pair.find(from); from = Math.max(done, pair.start(2))) {
      if (isSecret(pair.group(1))) {
        Matcher bare = BARE_VALUE.matcher(text).region(pair.end(), text.length());
        String quote = Text.cut(pair.group(2), 1);
        kept.append(text, done, pair.start(2)).append(quote).append(FILTERED).append(quote);
        done = quote.isEmpty() && bare.lookingAt() ? bare.end() : pair.end();
      }
    }
    return kept.append(text, done, text.length()).toString();
  }

  private boolean isSecret(String key) {
    if (!projectKeys.mayBeSecret(key)) {
      return false;
    }
    String folded = SecretKeys.fold(key);
    return !projectKeys.spared().contains(folded)
        && (ANYWHERE_IN_KEY.stream().anyMatch(folded::contains)
            || projectKeys.added().stream().anyMatch(folded::contains)
            || AT_END_OF_KEY.stream().anyMatch(folded::endsWith));
  }
}

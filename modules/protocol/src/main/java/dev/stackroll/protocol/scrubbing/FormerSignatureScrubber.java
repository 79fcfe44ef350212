package dev.stackroll.protocol.scrubbing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.stackroll.model.EmailAddresses;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.schema.EventSchema;
import dev.stackroll.protocol.secrets.SecretKeys;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Scrubs one event as schema 13 did, so that the signature that it had then can be found again. The
 * result is only ever hashed. Stored stacks depend on these rules, so they can never change.
 */
public final class FormerSignatureScrubber {
  private static final String FILTERED = "[Filtered]";

  private static final List<String> ANYWHERE_IN_KEY =
      Text.words(
          """
          password passwd passphrase secret authorization cookie credential apikey privatekey
          accesskey creditcard cardnumber
          """);

  private static final List<String> AT_END_OF_KEY = List.of("token", "pwd", "cvv", "cvc");

  private static final Pattern PAIR =
      Pattern.compile(
          "(?<![\\w.%\\[\\]-])([\\w.%\\[\\]-]{1,64}+)(?:=|\"\\s?:\\s?(?=\"))(\"[^\"]*+\"?|'[^']*+'?|)");

  private static final Pattern BARE_VALUE = Pattern.compile("[^&;\\s\"']*+");

  private static final Pattern IN_URL_OR_HEADER =
      Pattern.compile("(://[^/\\s:@]{0,100}+:)[^/\\s@]{1,200}+(?=@)|(\\bBearer )[\\w.~+/=-]{8,}+");

  /** A signature is made of these, which may stand in the event or in its data. */
  private static final List<String> SIGNED_FIELDS =
      Text.words("type source message release @version @error @simple_error @stack");

  private final SecretKeys projectKeys;
  private final List<com.google.re2j.Pattern> projectPatterns;
  private boolean sawEmailAddress;

  FormerSignatureScrubber(SecretKeys projectKeys, List<com.google.re2j.Pattern> projectPatterns) {
    this.projectKeys = projectKeys;
    this.projectPatterns = projectPatterns;
  }

  /** Returns the fields that can decide an event's signature. Their values are not copied. */
  public static ObjectNode signedFields(ObjectNode event) {
    // Only a 404 is signed by its request, which is often large.
    boolean withRequest = event.path("type").asText().strip().equals("404");
    return pickSignedFields(event, withRequest)
        .set("data", pickSignedFields(event.path("data"), withRequest));
  }

  private static ObjectNode pickSignedFields(JsonNode fields, boolean withRequest) {
    ObjectNode picked = Json.object();
    for (var field : fields.properties()) {
      if (SIGNED_FIELDS.contains(field.getKey())
          || (withRequest && field.getKey().equals("@request"))) {
        picked.set(field.getKey(), field.getValue());
      }
    }
    return picked;
  }

  /** The copy shares with the event those frames that no scrubbing touches. */
  public ObjectNode scrubbedCopy(ObjectNode event) {
    ObjectNode parts = signedFields(event);
    for (var field : parts.properties()) {
      if (!field.getKey().equals("type")) {
        field.setValue(scrubValue(field.getValue(), false));
      }
    }
    return parts;
  }

  /** An e-mail address changes the signature, because today's rules mask it. */
  public boolean sawEmailAddress() {
    return sawEmailAddress;
  }

  private JsonNode scrubValue(JsonNode value, boolean secret) {
    if (value instanceof ObjectNode object) {
      ObjectNode copy = Json.object();
      object.forEachEntry((key, member) -> copy.set(key, scrubMember(key, member, secret)));
      return copy;
    }
    if (value.isArray()) {
      ArrayNode copy = Json.array();
      value.forEach(item -> copy.add(scrubValue(item, secret)));
      return copy;
    }
    if (secret && (value.isTextual() || value.isNumber())) {
      return TextNode.valueOf(FILTERED);
    }
    if (!value.isTextual()) {
      return value;
    }
    String sent = value.asText();
    sawEmailAddress |= EmailAddresses.mayContainAddress(sent);
    return TextNode.valueOf(
        Text.truncate(scrubText(sent), Math.max(sent.length(), EventSchema.NAME_CHARS)));
  }

  private JsonNode scrubMember(String key, JsonNode value, boolean secret) {
    if (key.equals("stack_trace") && value.isArray() && !secret) {
      ArrayNode frames = Json.array();
      value.forEach(frame -> frames.add(scrubFrame(frame)));
      return frames;
    }
    return scrubValue(value, secret || isSecret(key));
  }

  private JsonNode scrubFrame(JsonNode frame) {
    if (frame instanceof ObjectNode object && object.has("data")) {
      return object.deepCopy().set("data", scrubValue(object.get("data"), false));
    }
    boolean mayBeScrubbedNow =
        frame.has("parameters") || frame.path("file_name").asText().contains("://");
    return mayBeScrubbedNow ? frame.deepCopy() : frame;
  }

  private String scrubText(String sent) {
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
        String quote = Text.truncate(pair.group(2), 1);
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
    return !projectKeys.safeKeys().contains(folded)
        && (ANYWHERE_IN_KEY.stream().anyMatch(folded::contains)
            || projectKeys.addedKeys().stream().anyMatch(folded::contains)
            || AT_END_OF_KEY.stream().anyMatch(folded::endsWith));
  }
}

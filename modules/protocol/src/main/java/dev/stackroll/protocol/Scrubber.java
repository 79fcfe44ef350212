package dev.stackroll.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsFields;
import dev.stackroll.model.SettingsSection;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Replaces secrets in an event, by a project's settings section {@code scrubbing}. Thread-safe. */
public final class Scrubber {
  public static final String FILTERED = "[Filtered]";

  private static final String KEYS = "keys";
  private static final String SAFE_KEYS = "safe_keys";
  private static final String PATTERNS = "patterns";

  /** In a key of only its lower-case letters and digits. */
  private static final List<Word> ANYWHERE =
      Word.all(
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

  /** These also start harmless words, such as {@code tokens_used}. */
  private static final List<Word> AT_THE_END = Word.all("token", "pwd", "cvv", "cvc");

  private static final CharMatcher NOT_IN_WORDS =
      CharMatcher.forPredicate(Character::isLetterOrDigit).negate().precomputed();

  /** A pair in a query, a form, a connection string or JSON. */
  private static final Pattern PAIR =
      Pattern.compile(
          "(?<![\\w.%\\[\\]-])([\\w.%\\[\\]-]{1,64}+)(?:=|\"\\s?:\\s?(?=\"))(\"[^\"]*+\"?|'[^']*+'?|)");

  private static final Pattern BARE_VALUE = Pattern.compile("[^&;\\s\"']*+");
  private static final Pattern IN_URL_OR_HEADER =
      Pattern.compile("(://[^/\\s:@]{0,100}+:)[^/\\s@]{1,200}+(?=@)|(\\bBearer )[\\w.~+/=-]{8,}+");

  /** A counted repeat inside another multiplies the size of the compiled pattern. */
  private static final Pattern REPEATED_GROUP =
      Pattern.compile("\\{\\d.*\\)[*+?]?\\{\\d|}[*+?]?\\{\\d");

  public static final Scrubber DEFAULT = read(Json.object());
  public static final SettingsSection<Scrubber> SECTION =
      new SettingsSection<>(
          "scrubbing", List.of(KEYS, SAFE_KEYS, PATTERNS), Scrubber::read, Scrubber::write);

  /** Every key of every event meets each word, and most lack one of its letters. */
  private record Word(String text, long letters) {
    static List<Word> all(String... texts) {
      return Arrays.stream(texts).map(text -> new Word(text, lettersOf(text))).toList();
    }

    /** A bit for each character. Some characters share one. */
    static long lettersOf(String text) {
      long letters = 0;
      for (int i = 0; i < text.length(); i++) {
        letters |= 1L << (text.charAt(i) % Long.SIZE);
      }
      return letters;
    }

    boolean mayBeAmong(long others) {
      return (letters & ~others) == 0;
    }
  }

  private final List<String> keys;
  private final List<Word> anywhere;
  private final List<String> safeKeys;
  private final List<com.google.re2j.Pattern> patterns;

  private Scrubber(
      List<String> keys, List<String> safeKeys, List<com.google.re2j.Pattern> patterns) {
    this.keys = keys;
    anywhere =
        Stream.concat(ANYWHERE.stream(), Word.all(keys.toArray(String[]::new)).stream()).toList();
    this.safeKeys = safeKeys;
    this.patterns = patterns;
  }

  private static Scrubber read(JsonNode json) {
    return new Scrubber(
        readKeys(json, KEYS),
        readKeys(json, SAFE_KEYS),
        SettingsFields.texts(json, PATTERNS).stream().map(Scrubber::compile).toList());
  }

  private static List<String> readKeys(JsonNode json, String field) {
    List<String> folded = SettingsFields.texts(json, field).stream().map(Scrubber::fold).toList();
    if (folded.contains("")) {
      throw SettingsFields.refusal(field, "a list of names that each have a letter or a digit");
    }
    return folded;
  }

  /** RE2 takes linear time, whatever the pattern and the event. */
  private static com.google.re2j.Pattern compile(String text) {
    String fault = "repeats a counted repeat";
    try {
      if (!REPEATED_GROUP.matcher(text).find()) {
        var pattern = com.google.re2j.Pattern.compile(text);
        if (!pattern.matches("")) {
          return pattern;
        }
        fault = "matches the empty text";
      }
    } catch (com.google.re2j.PatternSyntaxException e) {
      fault = "has this fault: " + e.getDescription();
    }
    throw SettingsFields.refusal(
        PATTERNS, "a list of RE2 patterns, but %s %s".formatted(Text.quoted(text), fault));
  }

  private ObjectNode write() {
    ObjectNode json = Json.object();
    keys.forEach(json.putArray(KEYS)::add);
    safeKeys.forEach(json.putArray(SAFE_KEYS)::add);
    json.putArray(PATTERNS)
        .addAll(patterns.stream().map(pattern -> TextNode.valueOf(pattern.pattern())).toList());
    return json;
  }

  /** Takes an event as it is read along {@link EventSchema#EVENT}. */
  void scrub(ObjectNode event) {
    event
        .properties()
        .forEach(
            field -> {
              switch (field.getKey()) {
                case "type", "date", "id", "reference_id" -> {}
                case "tags" ->
                    field.setValue(
                        Json.array()
                            .addAll(
                                field
                                    .getValue()
                                    .valueStream()
                                    .map(tag -> TextNode.valueOf(tag(tag.asText())))
                                    .toList()));
                default -> field.setValue(value(field.getValue(), false));
              }
            });
  }

  /** Only a custom dimension's name can mark it as secret. */
  public Hit scrub(Hit hit) {
    Map<String, String> dimensions = null;
    for (var each : hit.dimensions().entrySet()) {
      boolean secret =
          Dimensions.isCustom(each.getKey())
              && isSecret(each.getKey().substring(Dimensions.CUSTOM.length()));
      String scrubbed = secret ? FILTERED : text(each.getValue());
      if (!scrubbed.equals(each.getValue())) {
        dimensions = dimensions == null ? new HashMap<>(hit.dimensions()) : dimensions;
        dimensions.put(each.getKey(), Text.cut(scrubbed, Hit.MAX_DIMENSION_LENGTH));
      }
    }
    return dimensions == null ? hit : hit.withDimensions(dimensions);
  }

  /** Under a secret key the shape stays, so that the names of cookies can still be read. */
  private JsonNode value(JsonNode value, boolean secret) {
    if (value instanceof ObjectNode object) {
      for (var member : object.properties()) {
        if (member.getKey().equals("stack_trace") && member.getValue().isArray() && !secret) {
          member.getValue().forEach(this::scrubFrame);
        } else {
          member.setValue(value(member.getValue(), secret || isSecret(member.getKey())));
        }
      }
    } else if (value instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, value(array.get(i), secret));
      }
    } else if (secret && (value.isTextual() || value.isNumber())) {
      return TextNode.valueOf(FILTERED);
    } else if (value.isTextual()) {
      String scrubbed = text(value.asText());
      return scrubbed.equals(value.asText())
          ? value
          : TextNode.valueOf(
              Text.cut(scrubbed, Math.max(value.asText().length(), EventSchema.NAME_CHARS)));
    }
    return value;
  }

  /** A frame names code, and only its data holds values. */
  private void scrubFrame(JsonNode frame) {
    if (frame instanceof ObjectNode object && object.has("data")) {
      object.set("data", value(object.get("data"), false));
    }
  }

  private String tag(String tag) {
    int colon = tag.indexOf(':');
    return colon > 0 && isSecret(tag.substring(0, colon))
        ? tag.substring(0, colon + 1) + FILTERED
        : text(tag);
  }

  public String text(String sent) {
    String text =
        sent.indexOf('=') >= 0 || sent.indexOf('"') >= 0 ? withoutSecretPairs(sent) : sent;
    if ((text.indexOf('@') >= 0 && text.contains("://")) || text.contains("Bearer ")) {
      text = IN_URL_OR_HEADER.matcher(text).replaceAll("$1$2" + FILTERED);
    }
    for (com.google.re2j.Pattern pattern : patterns) {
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
    return done == 0 ? text : kept.append(text, done, text.length()).toString();
  }

  private boolean isSecret(String key) {
    String folded = fold(key);
    long letters = Word.lettersOf(folded);
    for (Word word : anywhere) {
      if (word.mayBeAmong(letters) && folded.contains(word.text())) {
        return !safeKeys.contains(folded);
      }
    }
    for (Word word : AT_THE_END) {
      if (word.mayBeAmong(letters) && folded.endsWith(word.text())) {
        return !safeKeys.contains(folded);
      }
    }
    return false;
  }

  private static String fold(String key) {
    return Text.lower(NOT_IN_WORDS.removeFrom(key));
  }
}

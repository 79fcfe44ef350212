package dev.stackroll.protocol;

import static dev.stackroll.protocol.Scrubber.FILTERED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.secrets.CardNumbers;
import dev.stackroll.protocol.secrets.KnownSecrets;
import dev.stackroll.protocol.secrets.SecretKeys;
import dev.stackroll.protocol.secrets.SecretKeys.Kind;
import dev.stackroll.protocol.secrets.SecretText;
import dev.stackroll.protocol.secrets.TextKind;
import dev.stackroll.protocol.secrets.UrlSecrets;
import dev.stackroll.protocol.stacking.Stacking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Filters the secrets of one event where they stand, and remembers them for {@link SecretCopies}.
 */
final class EventScrubbing {
  /** These fields of a frame name code, and hold no values. */
  private static final Set<String> NAMES_OF_CODE =
      Set.of("name", "declaring_namespace", "declaring_type", "generic_arguments", "line_number");

  private static final Set<String> SOURCE_LINES =
      Set.of("source_line", "lines_before", "lines_after");

  /** No secret with its key, and no card number, fits in a shorter key. */
  private static final int MIN_CHARS_OF_SECRET_KEY = 12;

  private static final CharMatcher IN_ID =
      CharMatcher.forPredicate(Character::isLetterOrDigit).or(CharMatcher.is('-'));
  private static final TextNode FILTERED_NODE = TextNode.valueOf(FILTERED);

  private final SecretKeys keys;
  private final SecretText texts;
  private final Consumer<String> secrets;
  private final List<ObjectNode> signatures = new ArrayList<>();

  EventScrubbing(SecretKeys keys, SecretText texts, KnownSecrets known) {
    this.keys = keys;
    this.texts = texts;
    this.secrets = known::add;
  }

  void scrub(ObjectNode event) {
    var signature = new SignatureScrubbing(texts, secrets, event);
    scrubFields(event);
    // A signature's parts come last, because their rules depend on what the message held.
    while (!signatures.isEmpty()) {
      scrubSignature(signatures.remove(signatures.size() - 1), signature);
    }
  }

  private void scrubStack(ObjectNode stack) {
    for (var member : stack.properties()) {
      if (member.getKey().equals("signature_data")
          && member.getValue() instanceof ObjectNode parts) {
        signatures.add(parts);
      } else {
        member.setValue(value(member.getValue(), keys.kindOf(member.getKey())));
      }
    }
    scrubKeys(stack);
  }

  private void scrubSignature(ObjectNode parts, SignatureScrubbing signature) {
    for (var part : parts.properties()) {
      JsonNode value = part.getValue();
      Kind kind = keys.kindOf(part.getKey());
      boolean isName =
          kind == Kind.HARMLESS && value.isTextual() && !part.getKey().equals(Stacking.MESSAGE);
      part.setValue(
          isName ? replaced(value, signature.filter(value.textValue())) : value(value, kind));
    }
    scrubKeys(parts);
  }

  private void scrubFields(ObjectNode event) {
    for (var field : event.properties()) {
      JsonNode value = field.getValue();
      field.setValue(
          switch (field.getKey()) {
            case "type", "source", "release", "environment" -> text(value, TextKind.NAME);
            // An invalid id is kept under data, and an invalid date is quoted in a note.
            case "id", "reference_id", "date" ->
                IN_ID.matchesAllOf(value.asText()) ? value : value(value, Kind.HARMLESS);
            case "tags" -> Json.array().addAll(value.valueStream().map(this::tag).toList());
            default -> unmarked(event, field);
          });
    }
  }

  /** Under a secret key the shape stays, so that the names of cookies can still be read. */
  private JsonNode value(JsonNode value, Kind kind) {
    if (value instanceof ObjectNode object) {
      scrubMembers(object, kind);
    } else if (value instanceof ArrayNode array) {
      scrubItems(array, kind);
    } else if (kind != Kind.HARMLESS && (value.isTextual() || value.isNumber())) {
      if (kind.spreads(value.asText())) {
        secrets.accept(value.asText());
      }
      // A header of cookies, for one, holds further secrets among its ordinary values.
      texts.filter(value.asText(), secrets);
      return FILTERED_NODE;
    } else if (value.isTextual()) {
      return replaced(value, texts.filter(value.textValue(), secrets));
    } else if (value.isLong() && CardNumbers.isOne(value.longValue())) {
      return FILTERED_NODE;
    }
    return value;
  }

  private void scrubMembers(ObjectNode object, Kind outer) {
    for (var member : object.properties()) {
      Kind kind = keys.kindOf(member.getKey(), outer);
      member.setValue(
          kind == Kind.HARMLESS ? unmarked(object, member) : value(member.getValue(), kind));
    }
    scrubKeys(object);
  }

  private void scrubKeys(ObjectNode object) {
    replaceKeys(
        object,
        key ->
            key.length() < MIN_CHARS_OF_SECRET_KEY
                ? key
                : texts.filter(key, TextKind.CODE, secrets));
  }

  /** Takes a member whose own key says nothing, though its neighbours may. */
  private JsonNode unmarked(ObjectNode object, Map.Entry<String, JsonNode> member) {
    JsonNode value = member.getValue();
    switch (member.getKey()) {
      case "stack_trace" -> {
        if (value instanceof ArrayNode frames) {
          replaceItems(frames, this::frame);
          return frames;
        }
      }
      case "transaction" -> {
        // Sentry's transaction is also the event's source, but elsewhere the word may hold a
        // sentence.
        if (value.isTextual() && !value.textValue().contains(": ")) {
          return text(value, TextKind.NAME);
        }
      }
      case "@version", "@ref:session" -> {
        return text(value, TextKind.NAME);
      }
      case "@stack" -> {
        if (value instanceof ObjectNode stack) {
          scrubStack(stack);
          return stack;
        }
      }
      case "@user" -> {
        if (value instanceof ObjectNode user) {
          scrubUser(user);
          return user;
        }
      }
      case "value" -> {
        String name = object.path(object.has("name") ? "name" : "key").asText();
        return value(value, keys.kindOf(name));
      }
      case "code" -> {
        return value(value, object.has("grant_type") ? Kind.SECRET : Kind.HARMLESS);
      }
      case "query_string", "query" -> {
        if (value instanceof ObjectNode query) {
          scrubQuery(query, object.path("path").asText());
        }
      }
      case "post_data" -> {
        if (value instanceof ObjectNode form && form.has("code")) {
          scrubPostedCode(form, object.path("path").asText());
        }
      }
      case "rawHeaders" -> {
        // Node.js lists names and values in turn.
        for (int i = 1; value instanceof ArrayNode list && i < list.size(); i += 2) {
          Kind kind = keys.kindOf(list.get(i - 1).asText());
          if (kind != Kind.HARMLESS) {
            list.set(i, value(list.get(i), kind));
          }
        }
      }
      default -> {}
    }
    return SOURCE_LINES.contains(member.getKey()) ? code(value) : value(value, Kind.HARMLESS);
  }

  private void scrubUser(ObjectNode user) {
    for (var member : user.properties()) {
      JsonNode value = member.getValue();
      member.setValue(
          switch (member.getKey()) {
            case "identity" -> text(value, TextKind.IDENTITY);
            case "name" -> text(value, TextKind.NAME);
            default -> value(value, keys.kindOf(member.getKey()));
          });
    }
    scrubKeys(user);
  }

  private void scrubItems(ArrayNode array, Kind outer) {
    scrubArguments(array);
    replaceItems(
        array,
        item -> {
          // Only in a list of pairs is the first a name. Alone, both may be the names of fields.
          if (item instanceof ArrayNode pair && pair.size() == 2 && pair.get(0).isTextual()) {
            pair.set(1, value(pair.get(1), keys.kindOf(pair.get(0).textValue(), outer)));
            pair.set(0, value(pair.get(0), outer == Kind.HARMLESS ? outer : Kind.SUSPECT));
            return pair;
          }
          return value(item, outer);
        });
  }

  /** In a list such as {@code sys.argv}, an option's value is the next item. */
  private void scrubArguments(ArrayNode array) {
    for (int i = 1; i < array.size(); i++) {
      JsonNode previous = array.get(i - 1);
      Kind kind = previous.isTextual() ? keys.kindOfOption(previous.textValue()) : Kind.HARMLESS;
      if (kind != Kind.HARMLESS && !array.get(i).asText().startsWith("--")) {
        array.set(i, value(array.get(i), kind));
      }
    }
  }

  /** Many a posted record has a code and a state, so only the path shows a sign-in. */
  private void scrubPostedCode(ObjectNode form, String path) {
    JsonNode code = form.path("code");
    if (UrlSecrets.isOauthCode(firstText(code), UrlSecrets.isOauthCallback(path + "?"))
        && !keys.spared().contains("code")) {
      form.set("code", value(code, Kind.SECRET));
    }
  }

  private void scrubQuery(ObjectNode query, String path) {
    boolean inCallback =
        query.has("code")
            && UrlSecrets.isOauthCallback(
                query
                    .propertyStream()
                    .map(parameter -> parameter.getKey() + "=" + firstText(parameter.getValue()))
                    .collect(Collectors.joining("&", path + "?", "")));
    for (var parameter : query.properties()) {
      String name = parameter.getKey();
      boolean isSecret =
          name.equals("code")
              ? UrlSecrets.isOauthCode(firstText(parameter.getValue()), inCallback)
              : UrlSecrets.isSignature(name);
      if (isSecret && !keys.spared().contains(SecretKeys.fold(name))) {
        parameter.setValue(value(parameter.getValue(), Kind.SECRET));
      }
    }
  }

  private static String firstText(JsonNode value) {
    return (value.isArray() ? value.path(0) : value).asText();
  }

  private JsonNode frame(JsonNode sent) {
    if (!(sent instanceof ObjectNode frame)) {
      return value(sent, Kind.HARMLESS);
    }
    for (var field : frame.properties()) {
      JsonNode value = field.getValue();
      if (field.getKey().equals("file_name")) {
        // The file of an inline script is its page's whole URL.
        field.setValue(value.asText().contains("://") ? code(value) : value);
      } else if (!NAMES_OF_CODE.contains(field.getKey())) {
        field.setValue(value(value, keys.kindOf(field.getKey())));
      }
    }
    return frame;
  }

  private JsonNode code(JsonNode value) {
    if (value instanceof ArrayNode lines) {
      replaceItems(lines, this::code);
      return lines;
    }
    return text(value, TextKind.CODE);
  }

  private JsonNode text(JsonNode value, TextKind kind) {
    return value.isTextual()
        ? replaced(value, texts.filter(value.textValue(), kind, secrets))
        : value(value, Kind.HARMLESS);
  }

  private JsonNode tag(JsonNode sent) {
    String tag = sent.asText();
    int colon = tag.indexOf(':');
    Kind kind = colon > 0 ? keys.kindOf(tag.substring(0, colon)) : Kind.HARMLESS;
    if (kind == Kind.HARMLESS) {
      return TextNode.valueOf(texts.filter(tag, secrets));
    }
    return TextNode.valueOf(
        texts.filter(tag.substring(0, colon), secrets)
            + ":"
            + value(TextNode.valueOf(tag.substring(colon + 1)), kind).asText());
  }

  /** A placeholder can be longer than its secret, but a text must stay within its field's limit. */
  static JsonNode replaced(JsonNode sent, String filtered) {
    int length = sent.textValue().length();
    if (filtered.equals(sent.textValue())) {
      return sent;
    }
    int room = Math.min(EventSchema.lowestLimitFor(length), 2 * length);
    return TextNode.valueOf(Text.cut(filtered, Math.max(room, EventSchema.NAME_CHARS)));
  }

  static void replaceItems(ArrayNode array, UnaryOperator<JsonNode> replacement) {
    for (int i = 0; i < array.size(); i++) {
      array.set(i, replacement.apply(array.get(i)));
    }
  }

  /** A key can hold a secret too, as when a body of JSON was parsed as a form. */
  static void replaceKeys(ObjectNode object, UnaryOperator<String> replacement) {
    for (var member : object.properties()) {
      if (!replacement.apply(member.getKey()).equals(member.getKey())) {
        ObjectNode renamed = Json.object();
        object.forEachEntry(
            (key, value) ->
                renamed.set(Text.cut(replacement.apply(key), EventSchema.NAME_CHARS), value));
        object.removeAll().setAll(renamed);
        return;
      }
    }
  }
}

package dev.stackroll.search.schema;

import static dev.stackroll.search.schema.Column.Kind.BOOLEAN;
import static dev.stackroll.search.schema.Column.Kind.CASELESS;
import static dev.stackroll.search.schema.Column.Kind.DOUBLE;
import static dev.stackroll.search.schema.Column.Kind.EXACT;
import static dev.stackroll.search.schema.Column.Kind.HASH;
import static dev.stackroll.search.schema.Column.Kind.LONG;
import static dev.stackroll.search.schema.Column.Kind.WORDS;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Json;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.search.schema.Column.Kind;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of the event indices. A new one also needs a step in {@code IndexFormat}. */
public final class EventColumns {
  public static final ColumnTable<StoredEvent> TABLE = new ColumnTable<>(Column.Side.EVENT);

  private static final List<String> ERROR_KEYS = List.of("@error", "@simple_error");
  private static final String IDENTITY = "/@user/identity";
  private static final String NAME = "/@user/name";
  private static final String EMAIL_IN_DESCRIPTION = "/@user_description/email_address";

  /** Sentry's SDKs send the first. Exceptionless leaves the key to the application. */
  private static final List<String> EMAIL_KEYS =
      List.of("email", "Email", "email_address", "emailAddress", "EmailAddress");

  private static final String AGENT_DETAILS = "/@request/data/@";
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

  public static final Column ID = TABLE.addColumn("id", EXACT, StoredEvent::id);
  public static final Column PROJECT =
      TABLE.addColumn("project_id", EXACT, stored -> Long.toString(stored.projectId()));
  public static final Column STACK = TABLE.addColumn("stack_id", EXACT, StoredEvent::stackId);
  public static final Column DATE =
      TABLE.addColumn("date", Kind.DATE, e -> e.event().date().toInstant());
  public static final Column ARRIVAL = TABLE.addColumn("arrival", Kind.DATE, StoredEvent::arrival);
  public static final Column OPENED_STACK =
      TABLE.addColumn("opened_stack", BOOLEAN, StoredEvent::first);
  public static final Column COUNT = TABLE.addColumn("count", LONG, e -> e.event().count());
  public static final Column VALUE = TABLE.addColumn("value", DOUBLE, e -> e.event().value());

  public static final Column TYPE = TABLE.addColumn("type", CASELESS, e -> e.event().type());
  public static final Column SOURCE = TABLE.addColumn("source", WORDS, e -> e.event().source());
  public static final Column MESSAGE = TABLE.addColumn("message", WORDS, e -> e.event().message());
  public static final Column TAGS =
      TABLE.addRepeatedColumn("tags", CASELESS, (e, to) -> e.event().tags().forEach(to));
  public static final Column REFERENCE =
      TABLE.addColumn("reference", EXACT, e -> e.event().referenceId());
  public static final Column RELEASE = TABLE.addReleaseColumn("release", e -> e.event().release());
  public static final Column ENVIRONMENT =
      TABLE.addColumn("environment", CASELESS, e -> e.event().environment());
  public static final Column HANDLED =
      TABLE.addColumn("handled", BOOLEAN, e -> e.event().handled());
  public static final Column LEVEL = text("level", CASELESS, "/@level");
  public static final Column SUBMISSION = text("submission", EXACT, "/@submission_method");
  public static final Column DATA =
      TABLE.addRepeatedColumn(
          "data", Kind.DATA, (e, to) -> DataTerms.forEachTerm(e.event().data(), to));

  public static final Column ERROR_TYPE = errorChain("error_type", WORDS, "type");
  public static final Column ERROR_MESSAGE = errorChain("error_message", WORDS, "message");
  public static final Column ERROR_CODE = errorChain("error_code", EXACT, "code");
  public static final Column TARGET_TYPE = target("target_type", "ExceptionType");
  public static final Column TARGET_METHOD = target("target_method", "Method");

  /** A number is counted several times faster than text, and 64 bits all but never collide. */
  public static final Column USER_HASH =
      TABLE.addColumn("user_hash", HASH, e -> e.event().userHash());

  public static final Column USER =
      parts(
          "user",
          CASELESS,
          EventColumns::withAddressParts,
          withEmailsInUserData(IDENTITY, EMAIL_IN_DESCRIPTION));
  public static final Column USER_WORDS =
      text("user_words", WORDS, withEmailsInUserData(IDENTITY, EMAIL_IN_DESCRIPTION, NAME));
  public static final Column USER_NAME = text("user_name", CASELESS, NAME);
  public static final Column USER_DESCRIPTION =
      text("user_description", WORDS, "/@user_description/description");

  public static final Column PATH = text("path", WORDS, "/@request/path");
  public static final Column USER_AGENT = text("user_agent", WORDS, "/@request/user_agent");
  public static final Column BROWSER = text("browser", WORDS, AGENT_DETAILS + "browser");
  public static final Column BROWSER_VERSION =
      text("browser_version", EXACT, AGENT_DETAILS + "browser_version");
  public static final Column BROWSER_MAJOR =
      text("browser_major", EXACT, AGENT_DETAILS + "browser_major_version");
  public static final Column DEVICE = text("device", WORDS, AGENT_DETAILS + "device");
  public static final Column OS = text("os", WORDS, AGENT_DETAILS + "os", "/@environment/o_s_name");
  public static final Column OS_VERSION =
      text("os_version", EXACT, AGENT_DETAILS + "os_version", "/@environment/o_s_version");
  public static final Column OS_MAJOR = text("os_major", EXACT, AGENT_DETAILS + "os_major_version");
  public static final Column BOT = TABLE.addColumn("bot", BOOLEAN, EventColumns::bot);
  public static final Column IP =
      parts(
          "ip",
          CASELESS,
          COMMAS::splitToList,
          "/@request/client_ip_address",
          "/@environment/ip_address",
          "/@submission_client/ip_address");

  public static final Column MACHINE = text("machine", CASELESS, "/@environment/machine_name");
  public static final Column ARCHITECTURE =
      text("architecture", EXACT, "/@environment/architecture");
  public static final Column COMMAND = text("command", EXACT, "/@environment/command_line");
  public static final Column CLIENT_AGENT =
      text("client_agent", CASELESS, "/@submission_client/user_agent");
  public static final Column CLIENT_VERSION =
      text("client_version", EXACT, "/@submission_client/version");

  public static final Column COUNTRY = text("country", CASELESS, "/@location/country");
  public static final Column LEVEL1 = text("level1", EXACT, "/@location/level1");
  public static final Column LEVEL2 = text("level2", EXACT, "/@location/level2");
  public static final Column LOCALITY = text("locality", EXACT, "/@location/locality");
  public static final Column LATITUDE = degrees("latitude", GeoPoint::latitude);
  public static final Column LONGITUDE = degrees("longitude", GeoPoint::longitude);

  /** The event itself is stored as text, so that Elasticsearch never interprets a user's keys. */
  public static final Column PAYLOAD =
      TABLE.addColumn("payload", Kind.PAYLOAD, e -> EventJson.write(e.event()).toString());

  /** The columns that {@link #read} needs of a document. */
  public static final List<Column> NEEDED_TO_READ =
      List.of(ID, PROJECT, STACK, ARRIVAL, OPENED_STACK, PAYLOAD);

  private EventColumns() {}

  public static StoredEvent read(JsonNode document) {
    return new StoredEvent(
        document.required(ID.name()).asText(),
        document.required(PROJECT.name()).asLong(),
        document.required(STACK.name()).asText(),
        Instant.ofEpochMilli(document.required(ARRIVAL.name()).asLong()),
        document.required(OPENED_STACK.name()).asBoolean(),
        EventJson.read(Json.read(document.required(PAYLOAD.name()).asText())));
  }

  private static Column text(String name, Kind kind, String... pointers) {
    if (pointers.length > 1) {
      return parts(name, kind, List::of, pointers);
    }
    JsonPointer pointer = JsonPointer.compile(pointers[0]);
    return TABLE.addColumn(name, kind, e -> scalar(e.event().data().at(pointer)));
  }

  private static Column parts(
      String name, Kind kind, Function<String, List<String>> split, String... pointers) {
    List<JsonPointer> compiled = Arrays.stream(pointers).map(JsonPointer::compile).toList();
    return TABLE.addRepeatedColumn(
        name,
        kind,
        (stored, values) -> {
          for (JsonPointer pointer : compiled) {
            String text = scalar(stored.event().data().at(pointer));
            if (text != null) {
              split.apply(text).forEach(values);
            }
          }
        });
  }

  private static Column errorChain(String name, Kind kind, String field) {
    return TABLE.addRepeatedColumn(
        name,
        kind,
        (stored, values) ->
            eachError(
                stored,
                outer -> {
                  for (JsonNode error = outer; error.isObject(); error = error.path("inner")) {
                    values.accept(scalar(error.path(field)));
                  }
                }));
  }

  private static Column target(String name, String part) {
    JsonPointer pointer = JsonPointer.compile("/data/@target/" + part);
    return TABLE.addRepeatedColumn(
        name,
        WORDS,
        (stored, values) -> eachError(stored, error -> values.accept(scalar(error.at(pointer)))));
  }

  private static void eachError(StoredEvent stored, Consumer<JsonNode> action) {
    ERROR_KEYS.forEach(key -> action.accept(stored.event().data().path(key)));
  }

  private static Column degrees(String name, Function<GeoPoint, Double> part) {
    return TABLE.addColumn(
        name, DOUBLE, e -> GeoPoint.parse(e.event().geo()).map(part).orElse(null));
  }

  private static @Nullable String scalar(JsonNode node) {
    return node.isValueNode() && !node.isNull() ? node.asText() : null;
  }

  /** A mail address can also be found by its name or its domain. */
  private static List<String> withAddressParts(String identity) {
    int at = identity.lastIndexOf('@');
    return at <= 0
        ? List.of(identity)
        : List.of(identity, identity.substring(0, at), identity.substring(at + 1));
  }

  private static String[] withEmailsInUserData(String... pointers) {
    Stream<String> inData = EMAIL_KEYS.stream().map(key -> "/@user/data/" + key);
    return Stream.concat(Stream.of(pointers), inData).toArray(String[]::new);
  }

  private static @Nullable Boolean bot(StoredEvent stored) {
    JsonNode bot = stored.event().data().path("@request").path("data").path("@is_bot");
    return bot.isBoolean() ? bot.booleanValue() : null;
  }
}

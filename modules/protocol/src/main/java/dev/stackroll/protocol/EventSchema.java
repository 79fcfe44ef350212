package dev.stackroll.protocol;

import static dev.stackroll.protocol.Field.Kind.ANY;
import static dev.stackroll.protocol.Field.Kind.BOOLEAN;
import static dev.stackroll.protocol.Field.Kind.INTEGER;
import static dev.stackroll.protocol.Field.Kind.MAP;
import static dev.stackroll.protocol.Field.Kind.NUMBER;
import static dev.stackroll.protocol.Field.Kind.PAST_CHAIN_END;
import static dev.stackroll.protocol.Field.Kind.SERVER_SET;
import static dev.stackroll.protocol.Field.Kind.TAGS;
import static dev.stackroll.protocol.Field.Kind.TEXTS;
import static dev.stackroll.protocol.Field.object;
import static dev.stackroll.protocol.Field.objects;
import static dev.stackroll.protocol.Field.text;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every known key of an event, with its stored spelling, its type and its limit. */
public final class EventSchema {
  static final int TYPE_CHARS = 100;
  static final int MESSAGE_CHARS = 2_000;

  /** Names and ids. Text this short survives however much else of an event has to go. */
  static final int NAME_CHARS = 256;

  /**
   * Weights: a few hundred frames fit in a large part, and a long parameter list in a small one.
   */
  static final int LARGE_PART = 128 * 1024;

  static final int SMALL_PART = 8 * 1024;

  public static final int RELEASE_CHARS = 200;
  public static final int ENVIRONMENT_CHARS = 64;
  private static final int CODE_CHARS = 1_000;

  /** Even at three bytes a character, this fits in one term of the search index. */
  private static final int LONG_MESSAGE_CHARS = 8_000;

  private static final int TRACE_CHARS = 32_000;
  private static final int MAX_CHAINED_ERRORS = 10;

  private static final Shape OWN_DATA = Shape.open(LARGE_PART);
  private static final Shape ITEM_DATA = Shape.open(SMALL_PART);
  private static final Shape ERROR_DATA =
      Shape.open(LARGE_PART, Field.of("@ext", ANY, LARGE_PART), Field.of("@target", SERVER_SET));

  private static final Shape PARAMETER =
      Shape.closed(
          ITEM_DATA,
          name("name"),
          name("type"),
          name("type_namespace"),
          Field.of("generic_arguments", TEXTS, SMALL_PART));

  private static final Shape FRAME =
      Shape.closed(
          ITEM_DATA,
          text("name", CODE_CHARS),
          text("declaring_namespace", CODE_CHARS),
          text("declaring_type", CODE_CHARS),
          Field.of("generic_arguments", TEXTS, SMALL_PART),
          objects("parameters", PARAMETER, SMALL_PART),
          text("file_name", CODE_CHARS),
          Field.of("line_number", INTEGER),
          Field.of("column", INTEGER),
          Field.of("module_id", INTEGER),
          Field.of("is_signature_target", BOOLEAN));

  private static final Shape MODULE =
      Shape.closed(
          ITEM_DATA,
          Field.of("module_id", INTEGER),
          text("name", CODE_CHARS),
          name("version"),
          Field.of("is_entry", BOOLEAN),
          name("created_date"),
          name("modified_date"));

  private static final Shape REQUEST =
      Shape.closed(
          Shape.open(
              LARGE_PART,
              name("@browser"),
              name("@browser_version"),
              name("@browser_major_version"),
              name("@os"),
              name("@os_version"),
              name("@os_major_version"),
              name("@device"),
              Field.of("@is_bot", BOOLEAN)),
          text("user_agent", MESSAGE_CHARS),
          name("http_method"),
          Field.of("is_secure", BOOLEAN),
          name("host"),
          Field.of("port", INTEGER),
          text("path", MESSAGE_CHARS),
          text("referrer", MESSAGE_CHARS),
          text("client_ip_address", MESSAGE_CHARS),
          Field.of("headers", MAP, LARGE_PART),
          Field.of("cookies", MAP, LARGE_PART),
          Field.of("query_string", MAP, LARGE_PART),
          Field.of("post_data", ANY, LARGE_PART));

  private static final Shape ENVIRONMENT =
      Shape.closed(
          OWN_DATA,
          name("machine_name"),
          text("ip_address", MESSAGE_CHARS),
          name("o_s_name"),
          name("o_s_version"),
          name("architecture"),
          name("runtime_version"),
          text("command_line", MESSAGE_CHARS),
          text("process_name", CODE_CHARS),
          name("process_id"),
          Field.of("process_memory_size", INTEGER),
          Field.of("processor_count", INTEGER),
          Field.of("total_physical_memory", INTEGER),
          Field.of("available_physical_memory", INTEGER),
          name("thread_id"),
          name("thread_name"),
          name("install_id"));

  /** These belong in {@code data}, but older clients send them beside it. */
  static final List<Field> DATA_KEYS =
      List.of(
          object("@error", error(MAX_CHAINED_ERRORS)),
          object("@simple_error", simpleError(MAX_CHAINED_ERRORS)),
          object("@user", Shape.closed(OWN_DATA, name("identity"), name("name"))),
          object(
              "@user_description",
              Shape.closed(
                  OWN_DATA, name("email_address"), text("description", LONG_MESSAGE_CHARS))),
          object("@request", REQUEST),
          object("@environment", ENVIRONMENT),
          object(
              "@location",
              Shape.closed(
                  ITEM_DATA, name("country"), name("level1"), name("level2"), name("locality"))),
          object(
              "@stack",
              Shape.closed(
                  ITEM_DATA,
                  Field.of("signature_data", MAP, SMALL_PART),
                  text("title", MESSAGE_CHARS))),
          text("@version", RELEASE_CHARS),
          name("@level"),
          name("@submission_method"),
          name("@ref:session"),
          Field.of("@trace", TEXTS, LARGE_PART),
          Field.of("@submission_client", SERVER_SET));

  static final Shape DATA = Shape.open(LARGE_PART, DATA_KEYS.toArray(Field[]::new));

  static final Shape EVENT =
      Shape.closed(
          DATA,
          withDataKeys(
              text("type", TYPE_CHARS),
              name("date"),
              text("source", MESSAGE_CHARS),
              text("message", MESSAGE_CHARS),
              Field.of("tags", TAGS),
              Field.of("count", INTEGER),
              Field.of("value", NUMBER),
              name("geo"),
              name("id"),
              name("reference_id"),
              text("release", RELEASE_CHARS),
              text("environment", ENVIRONMENT_CHARS),
              Field.of("handled", BOOLEAN),
              Field.of("organization_id", SERVER_SET),
              Field.of("project_id", SERVER_SET),
              Field.of("stack_id", SERVER_SET),
              Field.of("signature_info", SERVER_SET),
              Field.of("is_first_occurrence", SERVER_SET),
              Field.of("is_fixed", SERVER_SET),
              Field.of("is_hidden", SERVER_SET),
              Field.of("created_utc", SERVER_SET),
              Field.of("idx", SERVER_SET)));

  private EventSchema() {}

  /** The lowest limit that a text of this length can have been read under. */
  static int lowestLimitFor(int length) {
    return IntStream.of(
            NAME_CHARS,
            CODE_CHARS,
            MESSAGE_CHARS,
            LONG_MESSAGE_CHARS,
            ValueReader.MAX_TEXT_CHARS,
            TRACE_CHARS)
        .filter(limit -> limit >= length)
        .findFirst()
        .orElse(length);
  }

  private static Shape error(int chainLength) {
    return Shape.closed(
        ERROR_DATA,
        name("type"),
        text("message", LONG_MESSAGE_CHARS),
        name("code"),
        objects("stack_trace", FRAME, LARGE_PART),
        object("target_method", FRAME),
        objects("modules", MODULE, LARGE_PART),
        chainLength > 1
            ? object("inner", error(chainLength - 1))
            : Field.of("inner", PAST_CHAIN_END));
  }

  private static Shape simpleError(int chainLength) {
    return Shape.closed(
        ERROR_DATA,
        name("type"),
        text("message", LONG_MESSAGE_CHARS),
        name("code"),
        text("stack_trace", TRACE_CHARS),
        objects("modules", MODULE, LARGE_PART),
        chainLength > 1
            ? object("inner", simpleError(chainLength - 1))
            : Field.of("inner", PAST_CHAIN_END));
  }

  private static Field name(String key) {
    return text(key, NAME_CHARS);
  }

  private static Field[] withDataKeys(Field... fields) {
    return Stream.concat(Stream.of(fields), DATA_KEYS.stream()).toArray(Field[]::new);
  }
}

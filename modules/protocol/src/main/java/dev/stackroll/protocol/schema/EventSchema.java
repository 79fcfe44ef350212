package dev.stackroll.protocol.schema;

import static dev.stackroll.protocol.schema.ObjectSchema.closed;
import static dev.stackroll.protocol.schema.ObjectSchema.open;
import static dev.stackroll.protocol.schema.SchemaField.Type.ANY;
import static dev.stackroll.protocol.schema.SchemaField.Type.BOOLEAN;
import static dev.stackroll.protocol.schema.SchemaField.Type.INTEGER;
import static dev.stackroll.protocol.schema.SchemaField.Type.MAP;
import static dev.stackroll.protocol.schema.SchemaField.Type.NUMBER;
import static dev.stackroll.protocol.schema.SchemaField.Type.PAST_CHAIN_END;
import static dev.stackroll.protocol.schema.SchemaField.Type.SERVER_SET;
import static dev.stackroll.protocol.schema.SchemaField.Type.TAGS;
import static dev.stackroll.protocol.schema.SchemaField.Type.TEXTS;
import static dev.stackroll.protocol.schema.SchemaField.object;
import static dev.stackroll.protocol.schema.SchemaField.objects;
import static dev.stackroll.protocol.schema.SchemaField.text;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists every known key of an event, with its stored spelling, its type and its limit. */
public final class EventSchema {
  public static final int TYPE_CHARS = 100;
  public static final int MESSAGE_CHARS = 2_000;

  /** This limits names and ids. Text this short is kept however much of an event is trimmed. */
  public static final int NAME_CHARS = 256;

  /** A few hundred frames fit in a large part, and a long parameter list fits in a small one. */
  public static final int LARGE_PART_WEIGHT = 128 * 1024;

  static final int SMALL_PART_WEIGHT = 8 * 1024;

  public static final int RELEASE_CHARS = 200;
  public static final int ENVIRONMENT_CHARS = 64;
  public static final int TAG_VALUE_CHARS = 200;
  private static final int CODE_CHARS = 1_000;

  /** Even at three bytes a character, this fits in one term of the search index. */
  private static final int LONG_MESSAGE_CHARS = 8_000;

  private static final int TRACE_CHARS = 32_000;
  public static final int MAX_CHAINED_ERRORS = 10;

  private static final ObjectSchema CUSTOM_DATA = open(LARGE_PART_WEIGHT);
  private static final ObjectSchema ITEM_DATA = open(SMALL_PART_WEIGHT);
  private static final SchemaField EXTRA_PROPERTIES =
      SchemaField.of("@ext", ANY, LARGE_PART_WEIGHT);
  private static final SchemaField TARGET = SchemaField.of("@target", SERVER_SET);
  private static final ObjectSchema ERROR_DATA = open(LARGE_PART_WEIGHT, EXTRA_PROPERTIES, TARGET);

  private static final ObjectSchema PARAMETER =
      closed(
          ITEM_DATA,
          shortText("name"),
          shortText("type"),
          shortText("type_namespace"),
          SchemaField.of("generic_arguments", TEXTS, SMALL_PART_WEIGHT));

  private static final ObjectSchema FRAME =
      closed(
          ITEM_DATA,
          text("name", CODE_CHARS),
          text("declaring_namespace", CODE_CHARS),
          text("declaring_type", CODE_CHARS),
          SchemaField.of("generic_arguments", TEXTS, SMALL_PART_WEIGHT),
          objects("parameters", PARAMETER, SMALL_PART_WEIGHT),
          text("file_name", CODE_CHARS),
          SchemaField.of("line_number", INTEGER),
          SchemaField.of("column", INTEGER),
          SchemaField.of("module_id", INTEGER),
          SchemaField.of("is_signature_target", BOOLEAN));

  private static final ObjectSchema MODULE =
      closed(
          ITEM_DATA,
          SchemaField.of("module_id", INTEGER),
          text("name", CODE_CHARS),
          shortText("version"),
          SchemaField.of("is_entry", BOOLEAN),
          shortText("created_date"),
          shortText("modified_date"));

  /** The other errors are those that an error suppressed, and the other members of a group. */
  private static final ObjectSchema ERROR_DATA_WITH_OTHERS =
      open(
          LARGE_PART_WEIGHT,
          EXTRA_PROPERTIES,
          TARGET,
          objects("other_errors", error(MAX_CHAINED_ERRORS, ERROR_DATA), LARGE_PART_WEIGHT));

  private static final ObjectSchema REQUEST =
      closed(
          open(
              LARGE_PART_WEIGHT,
              shortText("@browser"),
              shortText("@browser_version"),
              shortText("@browser_major_version"),
              shortText("@os"),
              shortText("@os_version"),
              shortText("@os_major_version"),
              shortText("@device"),
              SchemaField.of("@is_bot", BOOLEAN)),
          text("user_agent", MESSAGE_CHARS),
          shortText("http_method"),
          SchemaField.of("is_secure", BOOLEAN),
          shortText("host"),
          SchemaField.of("port", INTEGER),
          text("path", MESSAGE_CHARS),
          text("referrer", MESSAGE_CHARS),
          text("client_ip_address", MESSAGE_CHARS),
          SchemaField.of("headers", MAP, LARGE_PART_WEIGHT),
          SchemaField.of("cookies", MAP, LARGE_PART_WEIGHT),
          SchemaField.of("query_string", MAP, LARGE_PART_WEIGHT),
          SchemaField.of("post_data", ANY, LARGE_PART_WEIGHT));

  private static final ObjectSchema ENVIRONMENT =
      closed(
          CUSTOM_DATA,
          shortText("machine_name"),
          text("ip_address", MESSAGE_CHARS),
          shortText("o_s_name"),
          shortText("o_s_version"),
          shortText("architecture"),
          shortText("runtime_version"),
          text("command_line", MESSAGE_CHARS),
          text("process_name", CODE_CHARS),
          shortText("process_id"),
          SchemaField.of("process_memory_size", INTEGER),
          SchemaField.of("processor_count", INTEGER),
          SchemaField.of("total_physical_memory", INTEGER),
          SchemaField.of("available_physical_memory", INTEGER),
          shortText("thread_id"),
          shortText("thread_name"),
          shortText("install_id"));

  /** These belong in {@code data}, but older clients send them beside it. */
  public static final List<SchemaField> DATA_KEYS =
      List.of(
          object("@error", error(MAX_CHAINED_ERRORS, ERROR_DATA_WITH_OTHERS)),
          object("@simple_error", simpleError(MAX_CHAINED_ERRORS)),
          object("@user", closed(CUSTOM_DATA, shortText("identity"), shortText("name"))),
          object(
              "@user_description",
              closed(
                  CUSTOM_DATA,
                  shortText("email_address"),
                  text("description", LONG_MESSAGE_CHARS))),
          object("@request", REQUEST),
          object("@environment", ENVIRONMENT),
          object(
              "@location",
              closed(
                  ITEM_DATA,
                  shortText("country"),
                  shortText("level1"),
                  shortText("level2"),
                  shortText("locality"))),
          object(
              "@stack",
              closed(
                  ITEM_DATA,
                  SchemaField.of("signature_data", MAP, SMALL_PART_WEIGHT),
                  text("title", MESSAGE_CHARS))),
          text("@version", RELEASE_CHARS),
          shortText("@level"),
          shortText("@submission_method"),
          shortText("@ref:session"),
          SchemaField.of("@trace", TEXTS, LARGE_PART_WEIGHT),
          SchemaField.of("@submission_client", SERVER_SET));

  public static final ObjectSchema DATA =
      open(LARGE_PART_WEIGHT, DATA_KEYS.toArray(SchemaField[]::new));

  public static final ObjectSchema EVENT =
      closed(
          DATA,
          withDataKeys(
              text("type", TYPE_CHARS),
              shortText("date"),
              text("source", MESSAGE_CHARS),
              text("message", MESSAGE_CHARS),
              SchemaField.of("tags", TAGS),
              SchemaField.of("count", INTEGER),
              SchemaField.of("value", NUMBER),
              shortText("geo"),
              shortText("id"),
              shortText("reference_id"),
              text("release", RELEASE_CHARS),
              text("environment", ENVIRONMENT_CHARS),
              SchemaField.of("handled", BOOLEAN),
              SchemaField.of("organization_id", SERVER_SET),
              SchemaField.of("project_id", SERVER_SET),
              SchemaField.of("stack_id", SERVER_SET),
              SchemaField.of("signature_info", SERVER_SET),
              SchemaField.of("is_first_occurrence", SERVER_SET),
              SchemaField.of("is_fixed", SERVER_SET),
              SchemaField.of("is_hidden", SERVER_SET),
              SchemaField.of("created_utc", SERVER_SET),
              SchemaField.of("idx", SERVER_SET)));

  private EventSchema() {}

  /** Returns the lowest field limit that a text of this length can have been read under. */
  public static int lowestLimitFor(int length) {
    return IntStream.of(
            NAME_CHARS,
            CODE_CHARS,
            MESSAGE_CHARS,
            LONG_MESSAGE_CHARS,
            BoundedValueReader.MAX_TEXT_CHARS,
            TRACE_CHARS)
        .filter(limit -> limit >= length)
        .findFirst()
        .orElse(length);
  }

  private static ObjectSchema error(int chainLength, ObjectSchema data) {
    return closed(
        data,
        shortText("type"),
        text("message", LONG_MESSAGE_CHARS),
        shortText("code"),
        objects("stack_trace", FRAME, LARGE_PART_WEIGHT),
        object("target_method", FRAME),
        objects("modules", MODULE, LARGE_PART_WEIGHT),
        inner(chainLength, rest -> error(rest, data)));
  }

  private static ObjectSchema simpleError(int chainLength) {
    return closed(
        ERROR_DATA,
        shortText("type"),
        text("message", LONG_MESSAGE_CHARS),
        shortText("code"),
        text("stack_trace", TRACE_CHARS),
        objects("modules", MODULE, LARGE_PART_WEIGHT),
        inner(chainLength, EventSchema::simpleError));
  }

  private static SchemaField inner(int length, IntFunction<ObjectSchema> error) {
    return length > 1
        ? object("inner", error.apply(length - 1))
        : SchemaField.of("inner", PAST_CHAIN_END);
  }

  private static SchemaField shortText(String key) {
    return text(key, NAME_CHARS);
  }

  private static SchemaField[] withDataKeys(SchemaField... fields) {
    return Stream.concat(Stream.of(fields), DATA_KEYS.stream()).toArray(SchemaField[]::new);
  }
}

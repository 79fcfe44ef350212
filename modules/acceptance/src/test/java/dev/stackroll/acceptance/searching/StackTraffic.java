package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.Vocabulary.ADDRESSES;
import static dev.stackroll.acceptance.searching.Vocabulary.AWKWARD;
import static dev.stackroll.acceptance.searching.Vocabulary.ERROR_TYPES;
import static dev.stackroll.acceptance.searching.Vocabulary.MESSAGES;
import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Generates stacks and their events. Values come from small pools, so every metric has ties. */
final class StackTraffic {
  /** The key in {@code data} by which a stored event is recognised. */
  static final String SERIAL = "serial";

  /** Stands for a value that answers only {@code _exists_}. */
  private static final Object TOO_LONG = new Object();

  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 25);
  private static final int DAYS = 75;

  private final SeededChoices dice;
  private final List<Instant> moments = new ArrayList<>();
  private int serial;

  StackTraffic(SeededChoices dice) {
    this.dice = dice;
    for (int day = 0; day < DAYS; day++) {
      Instant midnight = FIRST_DAY.plusDays(day).atStartOfDay(GeneratedProject.ZONE).toInstant();
      moments.addAll(List.of(midnight, midnight.minusMillis(1)));
      moments.add(midnight.plusMillis(dice.below(86_400_000)));
    }
    // Every half hour across the nights when New York and Berlin change their clocks.
    for (String night : List.of("2026-03-08T03:00:00Z", "2026-03-28T21:00:00Z")) {
      for (int step = 0; step < 16; step++) {
        moments.add(Instant.parse(night).plusSeconds(step * 1_800L));
      }
    }
  }

  /** A stack whose number is part of its signature. */
  OracleFacts stack(long number) {
    String type = dice.pick("error", "error", "error", "log", "log", "usage", "job run");
    return stack(number, type, dice.pick(Vocabulary.NAMESPACES), dice.pick(ERROR_TYPES));
  }

  /** A new stack with the signature of an old one. */
  OracleFacts stackLike(OracleFacts old) {
    return stack(
        old.number("number"), old.text("type"), old.text("namespace"), old.text("exception"));
  }

  private static OracleFacts stack(long number, String type, String namespace, String exception) {
    OracleFacts stack = OracleFacts.ofStack();
    stack.add("number", number);
    stack.add("type", type);
    stack.add("namespace", namespace);
    stack.add("exception", exception);
    stack.add("status", "open");
    stack.add("critical", false);
    return stack;
  }

  PlannedEvent event(OracleFacts stack) {
    Instant date = dice.pick(moments);
    // Events of a stack that tie in date agree on the release, so its first and last are decided.
    var sameMoment = new SeededChoices(stack.number("number") + " at " + date);
    return event(stack, date, dice.percent(70) ? sameMoment.pick(Vocabulary.RELEASES) : null);
  }

  PlannedEvent event(OracleFacts stack, Instant date, @Nullable String release) {
    var event = new PlannedEvent(stack);
    event.put("data/" + SERIAL, SERIAL, serial++);
    event.put("type", "type", stack.text("type"));
    var offset = ZoneOffset.ofHours(dice.pick(List.of(0, 0, -8, 9)));
    event.put("date", ISO_OFFSET_DATE_TIME.format(date.atOffset(offset)));
    event.facts().add("date", date);
    event.put(dice.pick("release", "data/@version"), "release", release);
    addSignature(event, stack);
    addBasics(event, stack);
    addUser(event);
    addOwnData(event);
    if (dice.percent(35)) {
      addRequest(event);
    }
    if (dice.percent(25)) {
      addMachine(event);
    }
    return event;
  }

  private void addSignature(PlannedEvent event, OracleFacts stack) {
    String namespace = stack.text("namespace");
    String unit = "Unit" + stack.number("number");
    String source = namespace + "." + unit;
    String message = text(80, MESSAGES);
    if (!stack.text("type").equals("error")) {
      event.put("source", "source", source);
      event.put("message", "message", message);
      boolean ownType = stack.text("type").equals("job run");
      event.facts().add("would-be title", ownType && message != null ? message : source);
      return;
    }
    String thrown = text(100, MESSAGES);
    event.put("source", "source", dice.maybe(30, Vocabulary.NAMESPACES));
    event.put("message", message);
    event.facts().add("message", message == null ? thrown : message);
    event.put("data/@stack/title", "would-be title", thrown);
    event.put("data/@error/type", "error.type", stack.text("exception"));
    event.put("data/@error/message", "error.message", thrown);
    event.put("data/@error/code", "error.code", dice.maybe(40, Vocabulary.CODES));
    event.put(
        "data/@error/stack_trace",
        List.of(Map.of("declaring_namespace", namespace, "declaring_type", unit, "name", "run")));
    event.facts().add("error.targettype", stack.text("exception"));
    event.facts().add("error.targetmethod", source + ".run()");
    for (String inner = "data/@error/inner"; dice.percent(35) && inner.length() < 30; ) {
      event.put(inner + "/type", "error.type", dice.pick(ERROR_TYPES));
      event.put(inner + "/message", "error.message", text(80, MESSAGES));
      event.put(inner + "/code", "error.code", dice.maybe(50, Vocabulary.CODES));
      inner += "/inner";
    }
  }

  private void addBasics(PlannedEvent event, OracleFacts stack) {
    Integer count = dice.maybe(25, List.of(1, 2, 2, 3, 5, 40));
    event.put("count", count);
    event.facts().add("count", count == null ? 1 : count);
    event.put("value", "value", dice.maybe(40, Vocabulary.VALUES));
    event.put("environment", "environment", text(75, Vocabulary.ENVIRONMENTS));
    event.put("handled", "handled", dice.maybe(50, List.of(true, false)));
    event.put("reference_id", "reference", dice.percent(30) ? "Ref-0000" + serial : null);
    // At the level of an error, a log's message would choose its stack.
    List<String> levels =
        stack.text("type").equals("log") ? Vocabulary.LOW_LEVELS : Vocabulary.LEVELS;
    event.put("data/@level", "level", dice.maybe(70, levels));
    event.put("data/@submission_method", "submission", dice.maybe(20, List.of("Log", "Filter")));
    Vocabulary.Point point = dice.maybe(30, Vocabulary.POINTS);
    event.put("geo", point == null ? null : point.text());
    event.facts().add("geo", point);
    for (int tags = dice.below(5); tags > 0; tags--) {
      event.tag(text(100, Vocabulary.TAGS));
    }
    if (dice.percent(20)) {
      event.put("data/@location/country", "country", dice.pick("DE", "US", "Österreich"));
      event.put("data/@location/level1", "level1", dice.pick("Bavaria", "New York", "new york"));
      event.put("data/@location/level2", "level2", text(60, List.of("Kings", "Kings County")));
      event.put("data/@location/locality", "locality", text(60, List.of("München", "Munich")));
    }
  }

  private void addUser(PlannedEvent event) {
    String identity = dice.percent(75) ? dice.pick(Vocabulary.IDENTITIES) : "id" + dice.below(400);
    if (dice.percent(70)) {
      event.put("data/@user/identity", "identity", identity);
      event.put("data/@user/name", "user.name", text(50, Vocabulary.NAMES));
      String key = dice.pick("email", "EmailAddress");
      event.put("data/@user/data/" + key, "address", dice.maybe(30, Vocabulary.EMAILS));
    }
    if (dice.percent(15)) {
      event.put("data/@user_description/email_address", "address", dice.pick(Vocabulary.EMAILS));
      event.put("data/@user_description/description", "user.description", text(80, MESSAGES));
    }
  }

  private void addOwnData(PlannedEvent event) {
    OracleFacts facts = event.facts();
    event.put(dice.pick("data/plan", "data/Plan"), "data.plan", text(50, List.of("Pro", "pro")));
    event.put("data/plan-b", "data.plan-b", dice.maybe(20, List.of("Pro", "Free", "Free trial")));
    event.put("data/@ref:order", "ref.order", dice.maybe(20, List.of("Ord-1", "Ord-12", "ord-1")));
    if (dice.percent(40)) {
      Number number = dice.pick(Vocabulary.VALUES);
      event.put("data/n", dice.pick(List.of(number, number.doubleValue(), number.toString())));
      facts.add("data.n", number);
    } else {
      event.put("data/n", "data.n", dice.maybe(20, List.of("twelve", "many", true)));
    }
    if (dice.percent(30)) {
      boolean flag = dice.percent(50);
      event.put("data/Retried", dice.percent(50) ? flag : Boolean.toString(flag));
      facts.add("data.retried", flag);
    }
    if (dice.percent(30)) {
      Instant due = dice.pick(moments);
      String inTokyo = ISO_OFFSET_DATE_TIME.format(due.atOffset(ZoneOffset.ofHours(9)));
      event.put("data/due", dice.pick(due.toString(), due.toString().replace("Z", ""), inTokyo));
      facts.add("data.due", due);
    }
    if (dice.percent(5)) {
      event.put("data/dump", "head".repeat(251));
      facts.add("data.dump", TOO_LONG);
    } else {
      event.put("data/dump", "data.dump", dice.maybe(10, List.of("head", "headhead")));
    }
  }

  /** What the server would derive from an agent is sent too, so no parser's opinion matters. */
  private void addRequest(PlannedEvent event) {
    event.put("data/@request/path", "path", dice.pick(Vocabulary.PATHS));
    List<String> hops = List.of(dice.pick(ADDRESSES), dice.pick(ADDRESSES));
    event.put("data/@request/client_ip_address", String.join(dice.pick(",", ", "), hops));
    event.facts().add("ip", hops.get(0));
    if (dice.percent(70)) {
      String agent = dice.pick("Mozilla/5.0 (X11; Linux) Firefox/128.0", "curl/8.5.0");
      event.put("data/@request/user_agent", "useragent", agent);
      String derived = "data/@request/data/@";
      event.put(derived + "browser", "browser", dice.pick("Chrome", "Chrome Mobile", "Firefox"));
      event.put(derived + "browser_version", "browser.version", dice.pick("39.0", "39.0.2171"));
      event.put(derived + "browser_major_version", "browser.major", dice.pick("39", "139"));
      event.put(derived + "os", "os", dice.pick("Mac OS X", "Android", "Windows"));
      event.put(derived + "os_version", "os.version", dice.pick("10.10", "10.1", "4.1.1"));
      event.put(derived + "os_major_version", "os.major", dice.pick("10", "4"));
      event.put(derived + "device", "device", dice.pick("Huawei U8686", "iPhone"));
      event.put(derived + "is_bot", "bot", dice.percent(30));
    }
  }

  private void addMachine(PlannedEvent event) {
    String machine = "data/@environment/";
    event.put(machine + "machine_name", "machine", text(90, List.of("WEB-01", "web-010", "db")));
    event.put(machine + "ip_address", "ip", dice.maybe(60, ADDRESSES));
    event.put(machine + "o_s_name", "os", dice.maybe(70, List.of("Windows Server", "Linux")));
    event.put(machine + "architecture", "architecture", dice.pick("x64", "X64", "arm64"));
    event.put(machine + "command_line", "cmd", text(70, List.of("node app.js --port=80")));
  }

  private @Nullable String text(int chance, List<String> usual) {
    return dice.maybe(chance, dice.percent(25) ? AWKWARD : usual);
  }
}

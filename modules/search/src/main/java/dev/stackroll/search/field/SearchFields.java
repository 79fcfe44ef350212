package dev.stackroll.search.field;

import dev.stackroll.filter.Filter;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.Text;
import dev.stackroll.model.formats.Levels;
import dev.stackroll.model.query.FilterField;
import dev.stackroll.model.query.FilterField.Kind;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.DataTerms;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.StackColumns;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every field that a filter may name. Names are promised, so none is removed or redefined. */
public final class SearchFields {
  /** A term with no field is looked up under this name. */
  static final String NO_FIELD = "";

  /** Lists of events and rankings take each event's fields, and those of its stack. */
  public static final SearchFields OF_EVENTS = ofEvents();

  public static final SearchFields OF_STACKS = ofStacks();

  private final Map<String, SearchField> byName = new HashMap<>();
  private final Map<String, Function<String, SearchField>> byPrefix = new HashMap<>();
  private final Set<String> releaseNames = new HashSet<>();

  private final Map<String, FilterField> descriptions = new TreeMap<>();

  private SearchFields() {}

  /** Lists the fields for completing a filter, and so leaves out the synonyms. */
  public static FilterField.Lists describeAll() {
    return new FilterField.Lists(
        List.copyOf(OF_EVENTS.descriptions.values()), List.copyOf(OF_STACKS.descriptions.values()));
  }

  /** Turns the filter into a condition, with its dates read at this time and in this zone. */
  public Condition bind(Filter filter, Instant now, ZoneId zone) {
    return new FilterBinder(this, now, zone)
        .bind(ReleaseTerms.asPatterns(filter, this::isOfRelease));
  }

  /** Tells whether a filter of events may match by the e-mail address of a user. */
  public static boolean searchesUsers(Filter filter) {
    return Filter.termsOf(filter)
        .map(Filter.Term::field)
        .anyMatch(name -> name == null || OF_EVENTS.find(name).equals(OF_EVENTS.find("user")));
  }

  /** Names ignore case. */
  Optional<SearchField> find(String name) {
    int keyStart = name.indexOf('.') + 1;
    Function<String, SearchField> keyed = byPrefix.get(Text.lower(name.substring(0, keyStart)));
    return keyed != null && keyStart < name.length()
        ? Optional.of(keyed.apply(name.substring(keyStart)))
        : Optional.ofNullable(byName.get(Text.lower(name)));
  }

  Set<String> names() {
    return byName.keySet();
  }

  private boolean isOfRelease(Filter.Term term) {
    String name = term.field();
    return name != null && releaseNames.contains(Text.lower(name));
  }

  private static SearchFields ofEvents() {
    SearchFields fields = new SearchFields();
    fields.addStackFields();
    fields.addFlag(statusIn(StackStatus.FIXED), "fixed", "is_fixed");
    fields.addEventFields();
    fields.addErrorAndUserFields();
    fields.addRequestAndMachineFields();
    fields.searchWithoutField(
        List.of(
            "id",
            "reference",
            "source",
            "message",
            "tag",
            "path",
            "error.code",
            "error.type",
            "error.targettype",
            "error.targetmethod",
            "user.description"),
        EventColumns.USER_WORDS);
    return fields;
  }

  private static SearchFields ofStacks() {
    SearchFields fields = new SearchFields();
    fields.addStackFields();
    fields.addFlag(Condition.exists(StackColumns.FIXED_AT), "fixed", "is_fixed");
    fields.add(StackColumns.ID, StoredForms::ofHexId, "id", "stack", "stack_id");
    fields.add(StackColumns.PROJECT, "project", "project_id");
    fields.add(StackColumns.TYPE, StoredForms::ofType, "type");
    fields.register(SearchField.of(StackColumns.FIRST_OCCURRENCE), "first");
    fields.add(StackColumns.CREATED, "created_utc");
    fields.add(StackColumns.UPDATED, "updated_utc");
    fields.addTags(StackColumns.TAGS);
    fields.searchWithoutField(List.of("id", "title", "tag", "links"));
    return fields;
  }

  private void addStackFields() {
    register(SearchField.status(), "status");
    List<String> statuses = Arrays.stream(StackStatus.values()).map(StackStatus::key).toList();
    descriptions.put("status", new FilterField("status", Kind.WHOLE, statuses));
    addFlag(statusIn(StackStatus.REGRESSED), "regressed", "is_regressed");
    addFlag(
        Condition.not(statusIn(StackStatus.OPEN, StackStatus.REGRESSED)), "hidden", "is_hidden");
    add(StackColumns.SIGNATURE, StoredForms::ofHexId, "signature", "signature_hash");
    addRelease(StackColumns.FIXED_IN, "version_fixed", "fixed_in_version");
    add(StackColumns.LINKS, "links", "references");
    add(StackColumns.TITLE, "title");
    add(StackColumns.FIRST_OCCURRENCE, "first_occurrence");
    add(StackColumns.LAST_OCCURRENCE, "last_occurrence", "last");
    add(StackColumns.FIXED_AT, "date_fixed", "fixedon");
    add(StackColumns.SNOOZED_UNTIL, "snooze_until_utc");
    add(StackColumns.TOTAL, "occurrences", "total_occurrences");
    add(StackColumns.CRITICAL, "critical", "occurrences_are_critical");
    addRelease(StackColumns.FIRST_RELEASE, "first_release");
    addRelease(StackColumns.LAST_RELEASE, "last_release");
    // No route gives a stack a description, but filters saved for Exceptionless may name it.
    register((match, context) -> Condition.never(), "description");
  }

  private void addEventFields() {
    add(SearchField.eventId(), Kind.EXACT, "id");
    add(EventColumns.PROJECT, "project", "project_id");
    add(EventColumns.STACK, StoredForms::ofHexId, "stack", "stack_id");
    add(EventColumns.TYPE, StoredForms::ofType, "type");
    add(SearchField.reference(), Kind.EXACT, "reference", "reference_id");
    add(EventColumns.DATE, "date");
    add(EventColumns.ARRIVAL, "created_utc");
    add(EventColumns.VALUE, "value");
    add(EventColumns.COUNT, "count");
    add(EventColumns.OPENED_STACK, "first", "is_first_occurrence");
    add(EventColumns.SOURCE, "source");
    add(EventColumns.MESSAGE, "message");
    add(EventColumns.LEVEL, Levels::names, "level");
    addRelease(EventColumns.RELEASE, "release", "version");
    add(EventColumns.ENVIRONMENT, StoredForms::ofEnvironment, "environment");
    addTags(EventColumns.TAGS);
    addPrefix("data.", SearchField::data);
    addPrefix("ref.", name -> SearchField.data(DataTerms.REFERENCE_PREFIX + name));
  }

  private void addErrorAndUserFields() {
    add(EventColumns.HANDLED, "handled");
    add(EventColumns.SUBMISSION, "submission");
    add(EventColumns.ERROR_TYPE, "error.type");
    add(EventColumns.ERROR_MESSAGE, "error.message");
    add(EventColumns.ERROR_CODE, "error.code");
    add(EventColumns.TARGET_TYPE, "error.targettype");
    add(EventColumns.TARGET_METHOD, "error.targetmethod");
    add(SearchField.user(), Kind.WHOLE, "user", "user.email");
    add(EventColumns.USER_NAME, "user.name");
    add(EventColumns.USER_DESCRIPTION, "user.description");
  }

  private void addRequestAndMachineFields() {
    add(EventColumns.PATH, "path");
    add(EventColumns.USER_AGENT, "useragent");
    add(EventColumns.BROWSER, "browser");
    add(EventColumns.BROWSER_VERSION, "browser.version");
    add(EventColumns.BROWSER_MAJOR, "browser.major");
    add(EventColumns.DEVICE, "device");
    add(EventColumns.OS, "os");
    add(EventColumns.OS_VERSION, "os.version");
    add(EventColumns.OS_MAJOR, "os.major");
    add(EventColumns.BOT, "bot");
    add(EventColumns.IP, StoredForms::ofIpAddress, "ip");
    add(EventColumns.MACHINE, "machine");
    add(EventColumns.ARCHITECTURE, "architecture");
    add(EventColumns.COMMAND, "cmd");
    add(EventColumns.CLIENT_AGENT, "client.useragent");
    add(EventColumns.CLIENT_VERSION, "client.version");
    add(EventColumns.COUNTRY, "country");
    add(EventColumns.LEVEL1, "level1");
    add(EventColumns.LEVEL2, "level2");
    add(EventColumns.LOCALITY, "locality");
    add(SearchField.geo(), Kind.GEO, "geo");
  }

  private void searchWithoutField(List<String> names, Column... unnamed) {
    Stream<SearchField> named = names.stream().map(name -> find(name).orElseThrow());
    Stream<SearchField> others = Stream.of(unnamed).map(SearchField::of);
    register(SearchField.anyOf(Stream.concat(named, others).toList()), NO_FIELD);
  }

  private void addTags(Column tags) {
    add(tags, StoredForms::ofTag, "tag", "tags");
    addPrefix("tags.", key -> SearchField.tagValue(tags, key).storedAs(StoredForms::ofTagValue));
  }

  private void addRelease(Column column, String... names) {
    add(column, names);
    releaseNames.addAll(List.of(names));
  }

  private void add(Column column, Function<String, List<String>> storedForms, String... names) {
    add(SearchField.of(column).storedAs(storedForms), kindOf(column), names);
  }

  private void add(Column column, String... names) {
    add(SearchField.of(column), kindOf(column), names);
  }

  private void addFlag(Condition holds, String... names) {
    add(SearchField.flag(holds), Kind.FLAG, names);
  }

  private void addPrefix(String prefix, Function<String, SearchField> ofKey) {
    byPrefix.put(prefix, ofKey);
    descriptions.put(prefix, new FilterField(prefix, Kind.PREFIX));
  }

  /** The first name is the main one, and the others are its synonyms. */
  private void add(SearchField field, Kind kind, String... names) {
    register(field, names);
    descriptions.put(names[0], new FilterField(names[0], kind));
  }

  private static Kind kindOf(Column column) {
    return switch (column.kind()) {
      case EXACT -> Kind.EXACT;
      case CASELESS -> Kind.WHOLE;
      case WORDS -> Kind.WORDS;
      case LONG, DOUBLE -> Kind.NUMBER;
      case DATE -> Kind.DATE;
      case BOOLEAN -> Kind.FLAG;
      case DATA, PAYLOAD, HASH -> throw new IllegalArgumentException("Not a field: " + column);
    };
  }

  private void register(SearchField field, String... names) {
    for (String name : names) {
      byName.put(name, field);
    }
  }

  private static Condition statusIn(StackStatus... statuses) {
    return Condition.oneOf(
        StackColumns.STATUS, Arrays.stream(statuses).map(StackStatus::key).toList());
  }
}

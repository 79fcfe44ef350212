package dev.stackroll.maintenance.removal;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.stackroll.catalog.stacks.StackTexts;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.formats.EmailAddresses;
import dev.stackroll.postgres.Database;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.ValueCheck;
import dev.stackroll.search.documents.EventAggregations;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes the tags and names that one person's events have left on their stacks, since stacks
 * outlive events.
 */
final class StackTextErasure {
  private static final String ERASED = "[erased]";

  /** A shorter name is more likely to be an ordinary word or number of the title. */
  private static final int MIN_NAME_LENGTH = 4;

  /** Even the largest stacks then take only some megabytes. */
  private static final int STACKS_PER_READ = 50;

  /** A title and a signature take their text from these. */
  private static final List<Column> TEXT_COLUMNS =
      List.of(
          EventColumns.MESSAGE,
          EventColumns.SOURCE,
          EventColumns.ERROR_MESSAGE,
          EventColumns.ERROR_TYPE);

  private final EventAggregations aggregations;
  private final Stacks stacks;
  private final StackTexts texts;
  private final String personsId;
  private final Condition personsEvents;

  /** The condition picks the person's indexed events, which must still be there. */
  StackTextErasure(
      Database database, Elasticsearch elasticsearch, String personsId, Condition personsEvents) {
    aggregations = new EventAggregations(elasticsearch);
    stacks = new Stacks(database);
    texts = new StackTexts(database);
    this.personsId = personsId;
    this.personsEvents = personsEvents;
  }

  void cleanStacksOfIndexedEvents() {
    List<String> names = new ArrayList<>();
    eachPage(EventColumns.USER_NAME, personsEvents, names::addAll);
    eachPage(
        EventColumns.STACK,
        personsEvents,
        page -> Lists.partition(page, STACKS_PER_READ).forEach(ids -> cleanStacks(ids, names)));
  }

  private void cleanStacks(List<String> ids, List<String> names) {
    for (Stack stack : stacks.find(ids).await()) {
      Condition events = Condition.all(ofStack(stack), personsEvents);
      eachPage(EventColumns.TAGS, events, tags -> dropTags(stack, tags));
      eraseNames(stack, names);
    }
  }

  /** A dead letter never reached the index, but its stack has counted it all the same. */
  void cleanStackOf(StoredEvent stored) {
    for (Stack stack : stacks.find(List.of(stored.stackId())).await()) {
      dropTags(stack, stored.event().tags());
      eraseNames(stack, List.of(stored.event().data().at("/@user/name").asText()));
    }
  }

  private void eachPage(Column column, Condition events, Consumer<List<String>> action) {
    for (List<String> page = aggregations.distinctValues(column, events, null).await();
        !page.isEmpty();
        page = aggregations.distinctValues(column, events, Iterables.getLast(page)).await()) {
      action.accept(page);
    }
  }

  /** The events have these tags as they were sent, while the stack has addresses masked. */
  private void dropTags(Stack stack, List<String> tags) {
    Set<String> ofStack = normalised(stack.counters().tags());
    List<String> onStack = tags.stream().filter(tag -> ofStack.contains(normalised(tag))).toList();
    Set<String> dropped = normalised(uniqueToPerson(stack, onStack, StackTextErasure::hasTag));
    if (!dropped.isEmpty()) {
      texts.rewrite(stack.id(), tag -> dropped.contains(normalised(tag)), text -> text).await();
    }
  }

  private static Condition hasTag(String tag) {
    return Condition.is(EventColumns.TAGS, EventColumns.TAGS.normalise(tag));
  }

  private static Set<String> normalised(Collection<String> tags) {
    return tags.stream().map(StackTextErasure::normalised).collect(Collectors.toSet());
  }

  private static String normalised(String tag) {
    return EventColumns.TAGS.normalise(EmailAddresses.mask(tag));
  }

  private void eraseNames(Stack stack, List<String> names) {
    String text = stack.title() + "\n" + stack.signature().parts().values();
    List<String> inText =
        Stream.concat(Stream.of(personsId), names.stream())
            .filter(
                name -> name.length() >= MIN_NAME_LENGTH && wholeWord(name).matcher(text).find())
            .toList();
    for (String name : uniqueToPerson(stack, inText, StackTextErasure::mentions)) {
      Pattern word = wholeWord(name);
      texts
          .rewrite(stack.id(), tag -> false, each -> word.matcher(each).replaceAll(ERASED))
          .await();
    }
  }

  private static Pattern wholeWord(String name) {
    return Pattern.compile("(?iu)(?<![\\p{L}\\p{N}])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}])");
  }

  private static Condition mentions(String name) {
    return Condition.any(
        TEXT_COLUMNS.stream()
            .<Condition>map(
                column -> new Condition.Test(column, new ValueCheck.Phrase(column.normalise(name))))
            .toList());
  }

  /**
   * Keeps the texts that no other stored event of the stack has. What others have too is not
   * personal.
   */
  private Set<String> uniqueToPerson(
      Stack stack, List<String> candidates, Function<String, Condition> has) {
    Map<String, Condition> tests = Maps.toMap(candidates, has::apply);
    Condition others = Condition.all(ofStack(stack), Condition.not(personsEvents));
    return Sets.difference(tests.keySet(), aggregations.conditionsMet(tests, others).await());
  }

  private static Condition ofStack(Stack stack) {
    return Condition.is(EventColumns.STACK, stack.id());
  }
}

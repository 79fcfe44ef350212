package dev.stackroll.analytics.removal;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.stackroll.analytics.Services;
import dev.stackroll.catalog.StackTexts;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.model.Event;
import dev.stackroll.model.Stack;
import dev.stackroll.search.EventProbes;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Takes off the stacks what one person's events have left there, since stacks outlive events. */
final class StackCleaning {
  private static final String ERASED = "[erased]";

  /** A shorter name is more likely to be an ordinary word or number of the title. */
  private static final int MIN_NAME_LENGTH = 4;

  private final EventProbes probes;
  private final Stacks stacks;
  private final StackTexts texts;
  private final Removal.Person person;
  private final Condition theirs;

  /** The condition picks the person's indexed events, which must still be there. */
  StackCleaning(Services services, Removal.Person person, Condition theirs) {
    probes = new EventProbes(services.elasticsearch());
    stacks = new Stacks(services.database());
    texts = new StackTexts(services.database());
    this.person = person;
    this.theirs = theirs;
  }

  void afterIndexedEvents() {
    List<String> names = probes.values(EventColumns.USER_NAME, theirs, null).await();
    for (List<String> page = probes.values(EventColumns.STACK, theirs, null).await();
        !page.isEmpty();
        page = probes.values(EventColumns.STACK, theirs, Iterables.getLast(page)).await()) {
      for (Stack stack : stacks.find(page).await()) {
        Condition events = Condition.all(ofStack(stack.id()), theirs);
        clean(stack.id(), tagsIn(events, stack.counters().tags()), names);
      }
    }
  }

  /** For an event that its stack has counted, though it never reached the index. */
  void after(String stackId, Event event) {
    clean(stackId, event.tags(), List.of(event.data().at("/@user/name").asText()));
  }

  private void clean(String stackId, Collection<String> tags, List<String> names) {
    Condition others = Condition.all(ofStack(stackId), Condition.not(theirs));
    Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    dropped.addAll(tags);
    tagsIn(others, tags).forEach(dropped::remove);
    // The title and the signature come from the event that opened the stack.
    Map<String, Condition> opener = Map.of("opener", Condition.is(EventColumns.OPENED_STACK, true));
    boolean openedByAnother = !probes.passed(opener, others).await().isEmpty();
    texts
        .rewrite(stackId, dropped::contains, text -> openedByAnother ? text : without(names, text))
        .await();
  }

  /** Those of the tags that at least one of the events has. */
  private Set<String> tagsIn(Condition events, Collection<String> tags) {
    Column column = EventColumns.TAGS;
    return probes
        .passed(Maps.toMap(tags, tag -> Condition.is(column, column.normalise(tag))), events)
        .await();
  }

  private String without(List<String> names, String text) {
    String left = text;
    for (String name : Iterables.concat(List.of(person.id()), names)) {
      if (name.length() >= MIN_NAME_LENGTH) {
        String wholeWord = "(?iu)(?<![\\p{L}\\p{N}])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}])";
        left = left.replaceAll(wholeWord, ERASED);
      }
    }
    return left;
  }

  private static Condition ofStack(String stackId) {
    return Condition.is(EventColumns.STACK, stackId);
  }
}

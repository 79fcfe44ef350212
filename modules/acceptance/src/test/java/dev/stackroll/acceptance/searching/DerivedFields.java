package dev.stackroll.acceptance.searching;

import static java.util.Comparator.comparing;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;

/** The fields that the manual defines in terms of other fields. */
final class DerivedFields {
  private DerivedFields() {}

  static void completeEvent(OracleFacts event) {
    for (String source : List.of("identity", "address")) {
      for (String user : event.texts(source)) {
        event.add("user", user);
        event.add("user words", user);
        if (user.contains("@")) {
          Splitter.on('@').split(user).forEach(part -> event.add("user", part));
        }
      }
    }
    for (String name : event.texts("user.name")) {
      event.add("user", name);
      event.add("user words", name);
    }
    addTagValues(event);
  }

  static void completeStack(OracleFacts stack, List<OracleFacts> events) {
    List<OracleFacts> byDate = events.stream().sorted(comparing(e -> e.instant("date"))).toList();
    stack.add("first_occurrence", byDate.get(0).instant("date"));
    stack.add("last_occurrence", byDate.get(byDate.size() - 1).instant("date"));
    stack.add("occurrences", events.stream().mapToLong(event -> event.number("count")).sum());
    List<String> releases = byDate.stream().flatMap(e -> e.texts("release").stream()).toList();
    if (!releases.isEmpty()) {
      stack.add("first_release", releases.get(0));
      stack.add("last_release", releases.get(releases.size() - 1));
    }
    events.stream()
        .flatMap(event -> event.texts("tag").stream())
        .distinct()
        .forEach(tag -> stack.add("tag", tag));
    addTagValues(stack);
    String status = stack.text("status");
    stack.add("fixed", status.equals("fixed"));
    stack.add("regressed", status.equals("regressed"));
    stack.add("hidden", !Set.of("open", "regressed").contains(status));
    stack.add("ever fixed", stack.has("date_fixed"));
  }

  private static void addTagValues(OracleFacts facts) {
    for (String tag : facts.texts("tag")) {
      int colon = tag.indexOf(':');
      if (colon > 0) {
        facts.add("tags." + tag.substring(0, colon), tag.substring(colon + 1));
      }
    }
  }
}

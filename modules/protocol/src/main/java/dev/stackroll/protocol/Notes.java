package dev.stackroll.protocol;

import dev.stackroll.model.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The repairs made to one event: a sentence each, without repeats. */
final class Notes {
  /** Enough to see what is wrong with a sender, without an event that is mostly notes. */
  private static final int MAX_NOTES = 20;

  private final Set<String> sentences = new LinkedHashSet<>();

  void add(String sentence) {
    if (sentences.size() < MAX_NOTES) {
      sentences.add(sentence);
    }
  }

  void trimmed(String name) {
    add("Part of " + Text.quoted(name) + " was left out, because it was too large.");
  }

  void wrongType(String name, String expected) {
    add(Text.quoted(name) + " must be " + expected + ", so what was sent is kept under data.");
  }

  /** A sentence may quote what was sent, and is written before the event is scrubbed. */
  List<String> list() {
    return sentences.isEmpty()
        ? List.of()
        : sentences.stream().map(Scrubber.DEFAULT::text).distinct().toList();
  }
}

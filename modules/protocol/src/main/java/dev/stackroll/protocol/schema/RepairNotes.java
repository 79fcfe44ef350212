package dev.stackroll.protocol.schema;

import dev.stackroll.model.Text;
import dev.stackroll.protocol.secrets.TextScrubber;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects a sentence for each repair made to one event. They are stored with the event. */
public final class RepairNotes {
  /** This shows what is wrong with a sender, and keeps the notes from filling the event. */
  private static final int MAX_NOTES = 20;

  private final Set<String> sentences = new LinkedHashSet<>();

  public void add(String sentence) {
    if (sentences.size() < MAX_NOTES) {
      sentences.add(sentence);
    }
  }

  public void addTrimmed(String name) {
    add("Part of " + Text.quoted(name) + " was left out, because it was too large.");
  }

  public void addWrongType(String name, String expected) {
    add(Text.quoted(name) + " must be " + expected + ", so what was sent is kept under data.");
  }

  /** A sentence may quote what was sent, and is written before the event is scrubbed. */
  public List<String> toScrubbedList() {
    return sentences.isEmpty()
        ? List.of()
        : sentences.stream().map(TextScrubber.DEFAULT::scrub).distinct().toList();
  }
}

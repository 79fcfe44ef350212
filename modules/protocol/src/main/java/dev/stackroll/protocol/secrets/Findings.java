package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.SecretText.FILTERED;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** The parts of one text that are to be filtered. They may overlap, and come in any order. */
final class Findings {
  private record Span(int start, int end) {}

  private final String text;
  private final Consumer<String> secrets;
  private final List<Span> spans = new ArrayList<>();

  /** {@code secrets} is told each value that should not stand elsewhere in the event either. */
  Findings(String text, Consumer<String> secrets) {
    this.text = text;
    this.secrets = secrets;
  }

  void hide(int start, int end) {
    spans.add(new Span(start, end));
  }

  void spread(int start, int end) {
    secrets.accept(text.substring(start, end));
  }

  void hideAndSpread(int start, int end) {
    hide(start, end);
    spread(start, end);
  }

  void spread(SecretKeys.Kind kind, int start, int end) {
    if (kind.spreads(text.substring(start, end))) {
      spread(start, end);
    }
  }

  /** Hides the value of a key, spreads it if the key's kind says so, and gives its end. */
  int take(SecretKeys.Kind kind, int start, int end) {
    hide(start, end);
    spread(kind, start, end);
    return end;
  }

  List<String> hiddenParts() {
    return spans.stream()
        .map(span -> text.substring(span.start(), span.end()))
        .filter(part -> !part.isEmpty() && !part.equals(FILTERED))
        .toList();
  }

  /** The start of the part that a cut at this position would split or end, or else the position. */
  int startOfPartAt(int position) {
    return spans.stream()
        .filter(span -> span.start() < position && position <= span.end())
        .mapToInt(Span::start)
        .min()
        .orElse(position);
  }

  String filtered() {
    if (spans.isEmpty()) {
      return text;
    }
    // A finding that touches an earlier placeholder merges with it, so placeholders never nest.
    for (int at = text.indexOf(FILTERED); at >= 0; at = text.indexOf(FILTERED, at + 1)) {
      hide(at, at + FILTERED.length());
    }
    spans.sort(Comparator.comparingInt(Span::start));
    var kept = new StringBuilder();
    int done = -1;
    for (Span span : spans) {
      if (span.start() > done) {
        kept.append(text, Math.max(done, 0), span.start()).append(FILTERED);
      }
      done = Math.max(done, span.end());
    }
    return kept.append(text, done, text.length()).toString();
  }
}

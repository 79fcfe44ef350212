package dev.stackroll.protocol.secrets;

import static dev.stackroll.protocol.secrets.TextScrubber.FILTERED;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Collects the parts of one text that are to be filtered. They may overlap, and come in any order.
 *
 * <p>To <em>hide</em> a part replaces it in this text. To <em>remember</em> it also has its copies
 * filtered in the rest of the event.
 */
final class SecretSpans {
  private record Span(int start, int end) {}

  private final String text;
  private final Consumer<String> rememberSecret;
  private final List<Span> hidden = new ArrayList<>();

  SecretSpans(String text, Consumer<String> rememberSecret) {
    this.text = text;
    this.rememberSecret = rememberSecret;
  }

  void hide(int start, int end) {
    hidden.add(new Span(start, end));
  }

  void remember(int start, int end) {
    rememberSecret.accept(text.substring(start, end));
  }

  void hideAndRemember(int start, int end) {
    hide(start, end);
    remember(start, end);
  }

  void remember(SecretKeys.Sensitivity sensitivity, int start, int end) {
    if (sensitivity.hidesCopiesOf(text.substring(start, end))) {
      remember(start, end);
    }
  }

  /** Hides a key's value, remembers it if the key's sensitivity says so, and returns its end. */
  int hideValue(SecretKeys.Sensitivity sensitivity, int start, int end) {
    hide(start, end);
    remember(sensitivity, start, end);
    return end;
  }

  List<String> hiddenParts() {
    return hidden.stream()
        .map(span -> text.substring(span.start(), span.end()))
        .filter(part -> !part.isEmpty() && !part.equals(FILTERED))
        .toList();
  }

  /** Returns the start of the part that a cut here would split or end, or else the position. */
  int startOfPartAt(int position) {
    return hidden.stream()
        .filter(span -> span.start() < position && position <= span.end())
        .mapToInt(Span::start)
        .min()
        .orElse(position);
  }

  String filteredText() {
    if (hidden.isEmpty()) {
      return text;
    }
    // A span that touches an earlier placeholder merges with it, so placeholders never nest.
    for (int at = text.indexOf(FILTERED); at >= 0; at = text.indexOf(FILTERED, at + 1)) {
      hide(at, at + FILTERED.length());
    }
    hidden.sort(Comparator.comparingInt(Span::start));
    var kept = new StringBuilder();
    int done = -1;
    for (Span span : hidden) {
      if (span.start() > done) {
        kept.append(text, Math.max(done, 0), span.start()).append(FILTERED);
      }
      done = Math.max(done, span.end());
    }
    return kept.append(text, done, text.length()).toString();
  }
}

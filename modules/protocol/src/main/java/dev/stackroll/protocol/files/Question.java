package dev.stackroll.protocol.files;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Something that a file can spell in two ways. A flag answers it, or else the file's own
 * unambiguous cells do.
 */
final class Question<A> {
  private final @Nullable A flagged;
  private final String flag;
  private final Map<A, String> evidence = new HashMap<>();
  private @Nullable String firstDoubt;
  private @Nullable A custom;

  /** The flag is as a message names it. */
  Question(@Nullable A flagged, String flag) {
    this.flagged = flagged;
    this.flag = flag;
  }

  void proven(A answer, String cell) {
    evidence.putIfAbsent(answer, cell);
  }

  /**
   * A cell that reads both ways. The custom is what such a cell nearly always means, if anything.
   */
  void doubted(String cell, @Nullable A usually) {
    if (firstDoubt == null) {
      firstDoubt = cell;
      custom = usually;
    } else if (!Objects.equals(custom, usually)) {
      custom = null;
    }
  }

  /** Call after the last cell. Tells what it concluded, or throws if nothing settles a doubt. */
  void settle(Consumer<String> notices) {
    if (firstDoubt == null || flagged != null) {
      return;
    }
    A answer = answer();
    if (answer == null) {
      throw new Problem(
          Problem.Code.INVALID_BODY,
          "%s can be read in two ways, and the file does not show which. Give %s."
              .formatted(Text.quoted(firstDoubt), flag));
    }
    notices.accept(
        "%s is read as %s, %s. To choose, give %s."
            .formatted(
                Text.quoted(firstDoubt),
                Text.lower(answer.toString()),
                evidence.isEmpty()
                    ? "as is usual"
                    : "like " + Text.quoted(requireNonNull(evidence.get(answer))),
                flag));
  }

  boolean isFlagged() {
    return flagged != null;
  }

  @Nullable A answer() {
    return flagged != null
        ? flagged
        : evidence.isEmpty()
            ? custom
            : evidence.size() == 1 ? evidence.keySet().iterator().next() : null;
  }
}

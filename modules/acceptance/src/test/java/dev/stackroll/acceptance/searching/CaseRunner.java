package dev.stackroll.acceptance.searching;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.google.common.base.Ascii;
import dev.stackroll.model.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs all the cases of a test, then reports each that failed with what it takes to repeat it. */
final class CaseRunner implements AfterEachCallback {
  private static final int MAX_SHOWN = 25;

  private final List<String> failures = new ArrayList<>();
  private int checked;

  void check(Runnable check, Object... inputs) {
    checked++;
    try {
      check.run();
    } catch (AssertionError failure) {
      String shown = Ascii.truncate(Json.MAPPER.valueToTree(inputs).toString(), 1_200, "…");
      failures.add(shown + "\n    " + Ascii.truncate(failure.getMessage().strip(), 700, "…"));
    }
  }

  /** Names the first difference, which a listing of hundreds of rows would bury. */
  static <T> void assertSameRows(String what, List<T> actual, List<T> expected) {
    for (int i = 0; i < Math.max(actual.size(), expected.size()); i++) {
      Object found = i < actual.size() ? actual.get(i) : "nothing";
      Object wanted = i < expected.size() ? expected.get(i) : "nothing";
      if (!found.equals(wanted)) {
        fail(
            "%s has %d rows, for %d expected. Row %d is %s, but should be %s",
            what, actual.size(), expected.size(), i, found, wanted);
      }
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    assertThat(failures)
        .withFailMessage(
            () ->
                "%d of %d cases failed with -Dstackroll.seed=%d -Dstackroll.rounds=%d:%n%s"
                    .formatted(
                        failures.size(),
                        checked,
                        SeededChoices.SEED,
                        SeededChoices.ROUNDS,
                        String.join("\n", failures.stream().limit(MAX_SHOWN).toList())))
        .isEmpty();
  }
}

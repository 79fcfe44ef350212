package dev.stackroll.acceptance.promised;

import static org.junit.jupiter.api.Assertions.fail;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Compares what the product has now with a sorted file of what it has promised, one name a line.
 */
final class PromisedNames {
  private static final Path ROOT = Path.of(System.getProperty("stackroll.root"));
  private static final Path PINNED = Path.of("modules/acceptance/src/test/resources/promised");
  private static final Path PRESENT = Path.of("modules/acceptance/target/promised");

  private PromisedNames() {}

  static void check(String file, Collection<String> lines) throws IOException {
    Set<String> present = new TreeSet<>(lines);
    Set<String> pinned = new TreeSet<>(Files.readAllLines(ROOT.resolve(PINNED).resolve(file)));
    if (present.equals(pinned)) {
      return;
    }
    Files.write(Files.createDirectories(ROOT.resolve(PRESENT)).resolve(file), present);
    fail(report(file, Sets.difference(pinned, present), Sets.difference(present, pinned)));
  }

  private static String report(String file, Set<String> gone, Set<String> added) {
    if (gone.isEmpty()) {
      return """
      %s lacks the lines below. Once released they are promised to users, so check that they \
      are named like their neighbours, and that no caller has to change. To accept them:
        cp %s %s
      %s\
      """
          .formatted(file, PRESENT.resolve(file), PINNED, marked("+ ", added));
    }
    return """
    The lines marked - are gone from %s. Removing or changing a released one breaks a promise \
    to users: keep it working, and add the new form beside it. Only if it was never released, \
    or a migration carries stored data over, take the present lines from %s.
    %s%s\
    """
        .formatted(
            PINNED.resolve(file), PRESENT.resolve(file), marked("- ", gone), marked("+ ", added));
  }

  private static String marked(String mark, Set<String> lines) {
    return lines.stream().map(line -> mark + line + "\n").collect(Collectors.joining());
  }
}

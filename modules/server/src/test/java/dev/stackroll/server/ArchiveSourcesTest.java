package dev.stackroll.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files {@code scripts/package} builds the archive from. */
class ArchiveSourcesTest {
  private static final Path ROOT = Path.of(System.getProperty("stackroll.root"));
  private static final List<String> SOURCES =
      List.of(
          "pom.xml",
          ".mvn/jvm.config",
          "README.md",
          "CHANGELOG.md",
          "CONTRIBUTING.md",
          "docs/reference/settings.md",
          "scripts/archive/stackroll",
          "modules/server/src/assembly/config/stackroll.yaml");
  private static final List<String> OPERATORS_FILES =
      List.of(
          "config/stackroll.yaml",
          "config/logback.xml",
          "config/compose.yaml",
          "config/.env",
          "data/admin-token",
          "docs/reference/settings.md~",
          "docs/.#settings.md",
          "scripts/archive/stackroll.bak",
          "modules/web/.env",
          "modules/server/src/main/resources/server.key");

  @TempDir Path tree;

  @Test
  void withoutGitNoFileOfTheOperatorsIsTaken() throws Exception {
    create(SOURCES);
    create(OPERATORS_FILES);

    assertThat(run(tree, "archive_sources")).containsExactlyInAnyOrderElementsOf(SOURCES);
  }

  @Test
  void inACheckoutNeitherIsAnyUntrackedFile() throws Exception {
    create(SOURCES);
    create(OPERATORS_FILES);
    run(tree, "git init -q && git add --force .");
    create(List.of("docs/passwords.md", "modules/server/src/main/resources/production.yaml"));

    assertThat(run(tree, "archive_sources")).containsExactlyInAnyOrderElementsOf(SOURCES);
  }

  @Test
  void everyKindOfSourceInThisProjectIsTaken() throws Exception {
    assumeTrue(Files.exists(ROOT.resolve(".git")));

    assertThat(run(ROOT, "archive_sources"))
        .containsAll(run(ROOT, "git ls-files \"${ARCHIVE_SOURCES[@]}\" | grep -v /src/test/"));
  }

  private void create(List<String> names) throws IOException {
    for (String name : names) {
      Files.createDirectories(tree.resolve(name).getParent());
      Files.createFile(tree.resolve(name));
    }
  }

  private static List<String> run(Path root, String command) throws Exception {
    String library = ROOT.resolve("scripts/lib/archive-sources.sh").toString();
    var builder =
        new ProcessBuilder("bash", "-euo", "pipefail", "-c", "source \"$0\"; " + command, library)
            .directory(root.toFile())
            .redirectErrorStream(true);
    // Inside a git hook, these would lead git to the project's own repository.
    builder.environment().keySet().removeIf(variable -> variable.startsWith("GIT_"));
    builder.environment().put("ROOT", root.toString());
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.lines().toList();
  }
}

package dev.stackroll.acceptance.upgrading;

import dev.stackroll.acceptance.support.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the stores held at one version of the schema, in a folder of the test resources. Its files
 * have placeholders for what differs in each run.
 */
record Fixture(int version) {
  static final String POSTGRES = "postgres.sql";
  static final String ELASTICSEARCH = "elasticsearch.txt";

  /** One line for each event that the main project accepted. */
  static final String POSTED = "posted.jsonl";

  /** What a user of that server would still hold: secrets, a cursor, and replies. */
  static final String NOTES = "notes.json";

  private static final Path FOLDER =
      Path.of(System.getProperty("stackroll.root"), "modules/acceptance/src/test/resources/stored");

  static List<Fixture> all() throws IOException {
    try (Stream<Path> folders = Files.list(FOLDER)) {
      return folders
          .map(
              folder -> new Fixture(Integer.parseInt(folder.getFileName().toString().substring(1))))
          .sorted(Comparator.comparing(Fixture::version))
          .toList();
    }
  }

  /** Each placeholder, with what it stands for in this run. */
  static Map<String, String> placeholders(String name, WebhookReceiver receiver) {
    return Map.of("@PREFIX@", name, "@RECEIVER@", receiver.url());
  }

  boolean exists() {
    return Files.exists(folder());
  }

  String read(String file, Map<String, String> placeholders) throws IOException {
    String text = Files.readString(folder().resolve(file));
    for (var placeholder : placeholders.entrySet()) {
      text = text.replace(placeholder.getKey(), placeholder.getValue());
    }
    return text;
  }

  void write(String file, String content, Map<String, String> placeholders) throws IOException {
    String text = content;
    for (var placeholder : placeholders.entrySet()) {
      text = text.replace(placeholder.getValue(), placeholder.getKey());
    }
    Files.writeString(Files.createDirectories(folder()).resolve(file), text);
  }

  private Path folder() {
    return FOLDER.resolve("v" + version);
  }
}

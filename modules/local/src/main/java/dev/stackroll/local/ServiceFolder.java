package dev.stackroll.local;

import static dev.stackroll.local.MarkedProcesses.POLL_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** What a service remembers between runs: its password, its port, its log and its files. */
final class ServiceFolder {
  static final String HOST = "127.0.0.1";
  static final String USER = "stackroll";

  /** Ours are below the ports of outgoing connections, which could take one during a restart. */
  private static final int FIRST_PORT = 20_000;

  private static final int PORT_COUNT = 12_000;
  private static final int PORT_ATTEMPTS = 200;

  /** A server that was killed a moment ago holds its port until its memory has been freed. */
  private static final long PORT_RELEASE_MILLIS = 3_000;

  /** This is enough to hold the cause of a failure above a long stack trace. */
  private static final int TAIL_BYTES = 64 * 1024;

  private static final int TAIL_LINES = 15;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path path;
  private final String password;

  private ServiceFolder(Path path, String password) {
    this.path = path;
    this.password = password;
  }

  static ServiceFolder open(Path folder) throws IOException {
    Path path = Files.createDirectories(folder).toRealPath();
    // The service's account must be able to pass through. Each file inside has its own mode.
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx--x--x"));
    Path passwordFile = path.resolve("password");
    if (!Files.exists(passwordFile)) {
      if (Files.exists(files(path).resolve("data"))) {
        throw new LocalServiceException(
            "%s is missing, and the data beside it needs it. Restore it from a backup."
                .formatted(passwordFile));
      }
      writePrivately(passwordFile, randomHex());
    }
    return new ServiceFolder(path, Files.readString(passwordFile).strip());
  }

  static String randomHex() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  Path path() {
    return path;
  }

  String password() {
    return password;
  }

  /** This folder holds {@code data} and {@code run}, and belongs to the service's account. */
  Path files() {
    return files(path);
  }

  private static Path files(Path folder) {
    return folder.resolve("files");
  }

  /**
   * Marks the command lines of this folder's processes, which a reused process id cannot imitate.
   * It follows the inode, so a moved folder keeps its processes and a copy does not claim them.
   */
  String mark() throws IOException {
    String identity = Files.getAttribute(path, "unix:ino") + password;
    return "stackroll-" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8));
  }

  int port() throws IOException {
    return Integer.parseInt(Files.readString(path.resolve("port")).strip());
  }

  /** Keeps the last port while it is free, so that the URL outlives a restart. */
  void choosePort() throws IOException, InterruptedException {
    if (Files.exists(path.resolve("port")) && becomesFree(port())) {
      return;
    }
    int port =
        RANDOM
            .ints(PORT_ATTEMPTS, FIRST_PORT, FIRST_PORT + PORT_COUNT)
            .filter(ServiceFolder::isFree)
            .findFirst()
            .orElseThrow(() -> new IOException("no port on " + HOST + " is free"));
    writePrivately(path.resolve("port"), Integer.toString(port));
  }

  Path log() {
    return path.resolve("service.log");
  }

  void startNewLog() throws IOException {
    if (Files.exists(log())) {
      Files.move(log(), path.resolve("previous.log"), ATOMIC_MOVE);
    }
    writePrivately(log(), "");
  }

  String logTail() throws IOException {
    try (var file = new RandomAccessFile(log().toFile(), "r")) {
      byte[] tail = new byte[(int) Math.min(file.length(), TAIL_BYTES)];
      file.seek(file.length() - tail.length);
      file.readFully(tail);
      List<String> lines =
          new String(tail, UTF_8).lines().filter(line -> !line.matches("\\s*|\tat .*")).toList();
      return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }
  }

  private static boolean becomesFree(int port) throws InterruptedException {
    for (long waited = 0; waited < PORT_RELEASE_MILLIS && !isFree(port); waited += POLL_MILLIS) {
      Thread.sleep(POLL_MILLIS);
    }
    return isFree(port);
  }

  private static boolean isFree(int port) {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port));
      return true;
    } catch (IOException taken) {
      return false;
    }
  }

  /** A temporary file is created owner-only, and the move makes it appear whole or not at all. */
  private static void writePrivately(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(file.getParent(), "draft", null);
    Files.writeString(draft, text, WRITE, SYNC);
    Files.move(draft, file, ATOMIC_MOVE);
  }
}

package dev.stackroll.server.wiring;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.stackroll.catalog.Secrets;
import dev.stackroll.model.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** The data folder, which one server holds at a time. The system frees it if the process dies. */
public final class DataFolder implements AutoCloseable {
  private static final String LOCK_FILE = "stackroll.lock";
  private static final String PID_FILE = "stackroll.pid";
  private static final String TOKEN_FILE = "admin-token";
  private static final String SETUP_LINK_FILE = "setup-link";

  private final Path path;
  private final FileChannel lock;

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public static DataFolder claim(Path path) {
    try {
      Files.createDirectories(path);
      FileChannel lock = FileChannel.open(path.resolve(LOCK_FILE), CREATE, WRITE);
      if (!tryLock(lock)) {
        lock.close();
        throw Problem.misconfigured(
            ("Another Stackroll is using %s; its process id is in %s there. Stop it, or set"
                    + " STACKROLL_DATA_DIR to another folder.")
                .formatted(path, PID_FILE));
      }
      Files.writeString(path.resolve(PID_FILE), ProcessHandle.current().pid() + "\n");
      return new DataFolder(path, lock);
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  Path postgres() {
    return path.resolve("postgres");
  }

  Path elasticsearch() {
    return path.resolve("elasticsearch");
  }

  /** The token is generated on first use, into a file that only its owner can read. */
  public String adminToken() {
    Path file = adminTokenFile(path);
    try {
      if (!Files.exists(file) || Files.readString(file).isBlank()) {
        writeSecret(file, Secrets.newToken());
      }
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  public static Path adminTokenFile(Path path) {
    return path.resolve(TOKEN_FILE);
  }

  public static Path setupLinkFile(Path path) {
    return path.resolve(SETUP_LINK_FILE);
  }

  /** Only the file's owner can read the link. With no link, the file is removed. */
  public static void storeSetupLink(Path path, @Nullable String link) {
    try {
      if (link == null) {
        Files.deleteIfExists(setupLinkFile(path));
      } else {
        writeSecret(setupLinkFile(path), link);
      }
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  private static void writeSecret(Path file, String secret) throws IOException {
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    Path draft =
        Files.createTempFile(file.getParent(), file.getFileName().toString(), ".new", ownerOnly);
    Files.writeString(draft, secret + "\n", WRITE, StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Serves a command that runs beside the server, and so cannot claim the folder. */
  public static String storedAdminToken(Path path) {
    try {
      return Files.readString(adminTokenFile(path)).strip();
    } catch (IOException e) {
      throw new Problem(
          Problem.Code.UNAUTHENTICATED,
          "No admin token can be read in %s. Give a token with --token or STACKROLL_TOKEN."
              .formatted(path),
          e);
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Files.deleteIfExists(path.resolve(PID_FILE));
    }
  }

  private static Problem unusable(Path path, IOException cause) {
    return Problem.misconfigured(
        "The data folder %s cannot be used (%s). Set STACKROLL_DATA_DIR to one that you may write."
            .formatted(path, cause),
        cause);
  }
}

package dev.stackroll.api.accounts;

import static java.util.Objects.requireNonNullElse;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategy;
import dev.stackroll.api.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.text.Normalizer;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hashes and checks passwords, a bounded number at a time. It uses bcrypt, which needs 4 KiB of
 * heap where Argon2 needs tens of megabytes.
 */
final class PasswordHasher {
  private static final int COST = 11;
  private static final BCrypt.Version VERSION = BCrypt.Version.VERSION_2B;

  /** Bcrypt reads 72 bytes, so a longer password is digested first. */
  private static final LongPasswordStrategy LONG = LongPasswordStrategies.hashSha512(VERSION);

  private static final BCrypt.Verifyer VERIFIER = BCrypt.verifyer(VERSION, LONG);

  /** This hash is well formed, so it takes as long to check as a real one. */
  private static final String DECOY = "$2b$%02d$%s".formatted(COST, ".".repeat(53));

  /** With one thread, a flood of sign-ins takes one core at most. */
  private static final int THREADS = 1;

  /** The last of this many callers waits a few seconds. */
  private static final int MAX_TURNS = 24;

  /** A place in the queue, which lets its holder have passwords hashed and checked. */
  final class Turn {
    private Turn() {}

    Future<String> hash(String password) {
      return workers.executeBlocking(
          () -> BCrypt.with(VERSION, LONG).hashToString(COST, characters(password)), false);
    }

    /** Without a hash the result is false, after the same work. */
    Future<Boolean> matches(String password, @Nullable String hash) {
      String stored = requireNonNullElse(hash, DECOY);
      return workers
          .executeBlocking(() -> VERIFIER.verify(characters(password), stored), false)
          .map(result -> result.verified && hash != null);
    }
  }

  private final WorkerExecutor workers;
  private final Semaphore turns = new Semaphore(MAX_TURNS);

  PasswordHasher(Vertx vertx) {
    workers = vertx.createSharedWorkerExecutor("stackroll-passwords", THREADS);
  }

  /** The turn also bounds what a stranger can make the work ask of PostgreSQL. */
  <T> Future<T> inTurn(Function<Turn, Future<T>> work) {
    if (!turns.tryAcquire()) {
      return Future.failedFuture(
          Refusal.overloaded("The server is busy checking other passwords. Try again shortly."));
    }
    return Future.succeededFuture(new Turn()).compose(work).andThen(outcome -> turns.release());
  }

  /** Keyboards differ in how they compose an accent. */
  private static char[] characters(String password) {
    return Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
  }
}

package dev.stackroll.ingest;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Comparators;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Tuple;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The key of each UTC day's anonymous visitors. Today's and yesterday's are kept, and one that is
 * made for an older day lives until a day after its last use. Thread-safe.
 */
final class Salts {
  private static final int SALT_BYTES = 32;

  /** Twenty years. Older days have no salt, which bounds their number. */
  private static final int MAX_AGE_DAYS = 7_305;

  private static final Duration AFTER_LAST_USE = Duration.ofDays(1);

  /** How often an old day's use is written down, and how long a key is held in memory. */
  private static final Duration RENEWAL = Duration.ofMinutes(10);

  /** A salt that is due but not yet swept is replaced, and never used again. */
  private static final String TAKE =
      """
      INSERT INTO visitor_salts AS held (day, salt, expires_at) VALUES ($1, $2, $3)
      ON CONFLICT (day) DO UPDATE SET
        salt = CASE WHEN held.expires_at <= $4 THEN excluded.salt ELSE held.salt END,
        expires_at = greatest(held.expires_at, excluded.expires_at)
      RETURNING salt
      """;

  private static final String SWEEP = "SELECT FROM forget_visitor_salts($1)";
  private static final SecureRandom RANDOM = new SecureRandom();

  private record Held(VisitorKey key, Instant until) {}

  private final Database database;
  private final com.github.benmanes.caffeine.cache.Cache<LocalDate, Held> held =
      Caffeine.newBuilder()
          .expireAfterWrite(RENEWAL)
          .scheduler(com.github.benmanes.caffeine.cache.Scheduler.systemScheduler())
          .build();

  Salts(Database database) {
    this.database = database;
  }

  /** Deletes the salts that are due. */
  static Future<Void> sweep(Database database, Instant now) {
    return database.execute(SWEEP, Tuple.of(Sql.time(now)));
  }

  static LocalDate dayOf(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }

  /** Whether the day's salt is kept whether or not anything uses it. */
  static boolean isRecent(LocalDate day, Instant now) {
    return now.isBefore(endOfKeeping(day));
  }

  /** Makes the salt if there is none, and may block. Null for a day that is too old. */
  @Nullable VisitorKey take(LocalDate day, Instant now) {
    VisitorKey key = peek(day, now);
    if (key != null || day.isBefore(dayOf(now).minusDays(MAX_AGE_DAYS))) {
      return key;
    }
    byte[] fresh = new byte[SALT_BYTES];
    RANDOM.nextBytes(fresh);
    Instant expires = isRecent(day, now) ? endOfKeeping(day) : now.plus(AFTER_LAST_USE);
    Tuple arguments = Tuple.of(day, Buffer.buffer(fresh), Sql.time(expires), Sql.time(now));
    key =
        Blocking.get(
                database.query(TAKE, arguments, row -> new VisitorKey(row.getBuffer(0).getBytes())))
            .get(0);
    held.put(day, new Held(key, Comparators.min(expires, now.plus(RENEWAL))));
    return key;
  }

  /** Only a salt that was taken lately. */
  @Nullable VisitorKey peek(LocalDate day, Instant now) {
    Held salt = held.getIfPresent(day);
    return salt != null && now.isBefore(salt.until()) ? salt.key() : null;
  }

  private static Instant endOfKeeping(LocalDate day) {
    return day.plusDays(2).atStartOfDay().toInstant(ZoneOffset.UTC);
  }
}

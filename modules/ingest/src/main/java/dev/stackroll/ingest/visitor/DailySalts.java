package dev.stackroll.ingest.visitor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import com.google.common.collect.Comparators;
import dev.stackroll.ingest.support.BlockingWait;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Tuple;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The salts that hash each UTC day's anonymous visitors. Today's and yesterday's are kept, and one
 * that is made for an older day lives until a day after its last use. It is thread-safe.
 */
final class DailySalts {
  private static final int SALT_BYTES = 32;

  /** Days more than twenty years back get no salt, which bounds the number of salts. */
  private static final int MAX_AGE_DAYS = 7_305;

  private static final Duration AFTER_LAST_USE = Duration.ofDays(1);

  /** A salt is cached this long, and reading it again renews an old day's expiry. */
  private static final Duration RENEWAL = Duration.ofMinutes(10);

  /** A salt that has expired but is not yet deleted is replaced, and never used again. */
  private static final String GET_OR_CREATE =
      """
      INSERT INTO visitor_salts AS held (day, salt, expires_at) VALUES ($1, $2, $3)
      ON CONFLICT (day) DO UPDATE SET
        salt = CASE WHEN held.expires_at <= $4 THEN excluded.salt ELSE held.salt END,
        expires_at = greatest(held.expires_at, excluded.expires_at)
      RETURNING salt
      """;

  private static final SecureRandom RANDOM = new SecureRandom();

  private record CachedSalt(VisitorHasher hasher, Instant until) {}

  private final Database database;
  private final Cache<LocalDate, CachedSalt> cache =
      Caffeine.newBuilder()
          .expireAfterWrite(RENEWAL)
          .scheduler(Scheduler.systemScheduler())
          .build();

  DailySalts(Database database) {
    this.database = database;
  }

  static LocalDate dayOf(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }

  /** Makes the salt if there is none, and may block. It returns null if the day is too old. */
  @Nullable VisitorHasher hasherFor(LocalDate day, Instant now) {
    CachedSalt cached = cache.getIfPresent(day);
    if (cached != null && now.isBefore(cached.until())) {
      return cached.hasher();
    }
    if (day.isBefore(dayOf(now).minusDays(MAX_AGE_DAYS))) {
      return null;
    }
    byte[] fresh = new byte[SALT_BYTES];
    RANDOM.nextBytes(fresh);
    Instant endOfNextDay = day.plusDays(2).atStartOfDay().toInstant(ZoneOffset.UTC);
    Instant expires = now.isBefore(endOfNextDay) ? endOfNextDay : now.plus(AFTER_LAST_USE);
    Tuple arguments = Tuple.of(day, Buffer.buffer(fresh), Sql.time(expires), Sql.time(now));
    Buffer salt =
        BlockingWait.get(database.query(GET_OR_CREATE, arguments, row -> row.getBuffer(0))).get(0);
    var hasher = new VisitorHasher(salt.getBytes());
    cache.put(day, new CachedSalt(hasher, Comparators.min(expires, now.plus(RENEWAL))));
    return hasher;
  }
}

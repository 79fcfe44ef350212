package dev.stackroll.catalog;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Issues, finds and revokes tokens. Nothing is cached, so a revocation holds at once. */
public final class Tokens {
  /** The one moment at which the secret is known; only its hash is stored. */
  public record Issued(Token token, String secret) {}

  private static final String COLUMNS = "id, name, role, project_ids, created_at";
  private static final String LIVE = "SELECT " + COLUMNS + " FROM tokens WHERE revoked_at IS NULL";

  private final Database database;
  private final Clock clock;

  public Tokens(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public Future<Issued> issue(String name, Token.Role role, List<Long> projectIds) {
    String secret = Secrets.newToken();
    return database
        .query(
            "INSERT INTO tokens (name, secret_hash, role, project_ids, created_at)"
                + (" VALUES ($1, $2, $3, $4, $5) RETURNING " + COLUMNS),
            Tuple.of(name, Secrets.stored(secret), role.key())
                .addArrayOfLong(projectIds.toArray(Long[]::new))
                .addOffsetDateTime(Sql.time(clock.instant().truncatedTo(ChronoUnit.MILLIS))),
            Tokens::read)
        .map(created -> new Issued(created.get(0), secret));
  }

  public Future<Optional<Token>> findBySecret(String secret) {
    return database
        .query(LIVE + " AND secret_hash = $1", Tuple.of(Secrets.stored(secret)), Tokens::read)
        .map(found -> found.stream().findFirst());
  }

  /** Those that are not revoked, oldest first. */
  public Future<List<Token>> list() {
    return database.query(LIVE + " ORDER BY id", Tuple.tuple(), Tokens::read);
  }

  /** Whether there was such a token to revoke. */
  public Future<Boolean> revoke(long id) {
    return database
        .query(
            "UPDATE tokens SET revoked_at = $2 WHERE id = $1 AND revoked_at IS NULL RETURNING id",
            Tuple.of(id, Sql.time(clock.instant())),
            row -> row.getLong("id"))
        .map(revoked -> !revoked.isEmpty());
  }

  private static Token read(Row row) {
    return new Token(
        row.getLong("id"),
        row.getString("name"),
        Token.Role.parse(row.getString("role")).orElseThrow(),
        List.of(row.getArrayOfLongs("project_ids")),
        Sql.instant(row, "created_at"));
  }
}

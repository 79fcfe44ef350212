package dev.stackroll.catalog.accounts;

import dev.stackroll.catalog.Secrets;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Issues, finds and revokes tokens. Nothing is cached, so a revocation holds at once. */
public record Tokens(Database database, Clock clock) {
  /** This is the only place where the secret appears, since only its hash is stored. */
  public record IssuedToken(Token token, String secret) {}

  private static final String COLUMNS = "id, name, role, project_ids, created_at";
  private static final String SELECT_UNREVOKED =
      "SELECT " + COLUMNS + " FROM tokens WHERE revoked_at IS NULL";

  private static final String INSERT =
      "INSERT INTO tokens (name, secret_hash, role, project_ids, created_at)"
          + (" VALUES ($1, $2, $3, $4, $5) RETURNING " + COLUMNS);

  public Future<IssuedToken> issue(String name, Token.Role role, List<Long> projectIds) {
    String secret = Secrets.newToken();
    OffsetDateTime now = Sql.time(clock.instant().truncatedTo(ChronoUnit.MILLIS));
    Tuple values =
        Tuple.of(
            name, Secrets.hashParameter(secret), role.key(), projectIds.toArray(Long[]::new), now);
    return database
        .query(INSERT, values, Tokens::read)
        .map(rows -> new IssuedToken(rows.get(0), secret));
  }

  public Future<Optional<Token>> findBySecret(String secret) {
    String sql = SELECT_UNREVOKED + " AND secret_hash = $1";
    return database.queryFirst(sql, Tuple.of(Secrets.hashParameter(secret)), Tokens::read);
  }

  /** Lists the tokens that are not revoked, oldest first. */
  public Future<List<Token>> list() {
    return database.query(SELECT_UNREVOKED + " ORDER BY id", Tuple.tuple(), Tokens::read);
  }

  /** Gives false if there was no such token to revoke. */
  public Future<Boolean> revoke(long id) {
    String sql = "UPDATE tokens SET revoked_at = $2 WHERE id = $1 AND revoked_at IS NULL";
    return database.count(sql, Tuple.of(id, Sql.time(clock.instant()))).map(rows -> rows > 0);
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

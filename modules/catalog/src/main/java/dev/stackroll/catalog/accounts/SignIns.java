package dev.stackroll.catalog.accounts;

import dev.stackroll.catalog.Secrets;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Starts, finds and ends sign-ins. A browser holds the secret of one in a cookie. */
public record SignIns(Database database, Clock clock) {
  public static final Duration LIFE = Duration.ofDays(30);

  /** Past this number, the account's oldest sign-in ends. */
  private static final int MAX_PER_ACCOUNT = 20;

  private static final String START =
      """
      WITH noted AS (UPDATE accounts SET last_sender = $4 WHERE id = $1)
      INSERT INTO sign_ins (account_id, secret_hash, expires_at) VALUES ($1, $2, $3)
      """;
  private static final String DELETE_SURPLUS =
      """
      DELETE FROM sign_ins WHERE expires_at <= $2
        OR id IN (SELECT id FROM sign_ins WHERE account_id = $1 ORDER BY id DESC OFFSET %d)
      """
          .formatted(MAX_PER_ACCOUNT);
  private static final String FIND =
      """
      SELECT sign_ins.id AS sign_in_id, %s, held.projects, held.roles
      FROM sign_ins JOIN accounts ON accounts.id = account_id,
        LATERAL (SELECT coalesce(array_agg(project_id), '{}') AS projects,
                        coalesce(array_agg(role), '{}') AS roles
                 FROM members JOIN projects ON projects.id = project_id
                 WHERE members.account_id = accounts.id AND NOT deleted) AS held
      WHERE secret_hash = $1 AND expires_at > $2
      """
          .formatted(Account.COLUMNS);

  /** Gives the secret, of which only the hash is stored. Also deletes all expired sign-ins. */
  public Future<String> start(Account checked, String sender) {
    String secret = Secrets.newSecret();
    Instant now = clock.instant();
    Tuple values =
        Tuple.of(
            checked.id(),
            Secrets.hashParameter(secret),
            Sql.time(now.plus(LIFE)),
            Secrets.hashParameter(sender));
    Tuple surplus = Tuple.of(checked.id(), Sql.time(now));
    var accounts = new Accounts(database, clock);
    return accounts.whilePasswordIsUnchanged(
        checked,
        transaction ->
            Sql.execute(transaction, START, values)
                .compose(started -> Sql.execute(transaction, DELETE_SURPLUS, surplus))
                .map(secret));
  }

  public Future<Optional<SignIn>> find(String secret) {
    return database.queryFirst(
        FIND, Tuple.of(Secrets.hashParameter(secret), Sql.time(clock.instant())), SignIns::read);
  }

  public Future<Void> end(String secret) {
    return database.execute(
        "DELETE FROM sign_ins WHERE secret_hash = $1", Tuple.of(Secrets.hashParameter(secret)));
  }

  private static SignIn read(Row row) {
    Long[] projects = row.getArrayOfLongs("projects");
    String[] keys = row.getArrayOfStrings("roles");
    Map<Long, ProjectRole> roles = new HashMap<>();
    for (int i = 0; i < projects.length; i++) {
      roles.put(projects[i], ProjectRole.parse(keys[i]).orElseThrow());
    }
    return new SignIn(row.getLong("sign_in_id"), Account.read(row), roles);
  }
}

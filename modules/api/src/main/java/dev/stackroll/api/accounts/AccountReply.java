package dev.stackroll.api.accounts;

import dev.stackroll.api.json.NumericId;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Instant;

/** An account as callers see it. */
@Schema(name = "Account")
public record AccountReply(
    @NumericId long id,
    @Property("In lower case.") String email,
    String name,
    boolean serverAdmin,
    @Property("False until the invitation is taken up.") boolean hasPassword,
    Instant createdUtc) {
  public static AccountReply of(Account account) {
    return new AccountReply(
        account.id(),
        account.email(),
        account.name(),
        account.serverAdmin(),
        account.passwordHash() != null,
        account.createdAt());
  }
}

package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.accounts.Account;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.util.regex.Pattern;

/** The fields that the account routes read, and the accounts that they show. */
final class AccountForms {
  private static final int MIN_PASSWORD_LENGTH = 10;
  private static final int MAX_PASSWORD_LENGTH = 200;

  /** The longest address that SMTP carries. */
  private static final int MAX_EMAIL_LENGTH = 254;

  /** No mail is sent, so this only catches slips. */
  private static final Pattern EMAIL = Pattern.compile("[^@\\p{Z}\\p{C}]+@[^@\\p{Z}\\p{C}]+");

  private AccountForms() {}

  /** In lower case. */
  static String email(Form form) {
    String email = Text.lower(form.text("email", MAX_EMAIL_LENGTH));
    if (!EMAIL.matcher(email).matches()) {
      throw Refusal.ofField("email", "The email must be an address such as name@example.com.");
    }
    return email;
  }

  /** By default, the email up to its at sign. */
  static String name(Form form, String email) {
    return form.optionalText("name").isPresent()
        ? form.name()
        : email.substring(0, email.indexOf('@'));
  }

  static String newPassword(Form form) {
    return password(form, "password", MIN_PASSWORD_LENGTH);
  }

  /** One that is to be checked. If it is short, it is merely wrong. */
  static String givenPassword(Form form, String field) {
    return password(form, field, 1);
  }

  /** With its white space, which is part of it. */
  private static String password(Form form, String field, int minLength) {
    JsonNode value = form.json().path(field);
    String password = value.isTextual() ? Text.storable(value.asText()) : "";
    int length = password.codePointCount(0, password.length());
    if (length < minLength || length > MAX_PASSWORD_LENGTH) {
      throw Refusal.ofField(
          field,
          "A password holds %d to %d characters."
              .formatted(MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH));
    }
    return password;
  }

  static ObjectNode view(Account account) {
    return Json.object()
        .put("id", Long.toString(account.id()))
        .put("email", account.email())
        .put("name", account.name())
        .put("server_admin", account.serverAdmin())
        .put("has_password", account.passwordHash() != null)
        .put("created_utc", account.createdAt().toString());
  }
}

package dev.stackroll.api.accounts;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import java.util.regex.Pattern;

/** An email address in a request. It is kept in lower case. */
public record Email(@JsonValue @Property(max = MAX_LENGTH) String address) {
  /** SMTP carries no longer address. */
  private static final int MAX_LENGTH = 254;

  /** No mail is sent, so this only catches slips. */
  private static final Pattern FORM = Pattern.compile("[^@\\p{Z}\\p{C}]+@[^@\\p{Z}\\p{C}]+");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Email of(String sent) {
    if (!FORM.matcher(sent).matches()) {
      throw Refusal.ofField("email", "The email must be an address such as name@example.com.");
    }
    return new Email(Text.lower(sent));
  }
}

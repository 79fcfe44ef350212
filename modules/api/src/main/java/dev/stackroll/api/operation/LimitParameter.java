package dev.stackroll.api.operation;

import dev.stackroll.api.Refusal;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The size of a page. A number out of range is corrected, as Exceptionless clients expect. */
@InQuery
public record LimitParameter(
    @Property(value = DESCRIPTION, as = Integer.class, byDefault = "10") @Nullable String limit) {
  private static final String DESCRIPTION =
      "Below 1 means 10. It is cut to 1,000, or to 100 for dead letters and a stack's breakdown.";
  private static final int DEFAULT = 10;
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");

  public int upTo(int max) {
    String text = limit == null ? "0" : limit.strip();
    if (!INTEGER.matcher(text).matches()) {
      throw Refusal.invalidRequest(
          "The limit %s cannot be read. Give a whole number from 1 to %d."
              .formatted(Text.quoted(text), max));
    }
    // A double takes any number of digits, and is exact within the bounds.
    double asked = Double.parseDouble(text);
    return asked < 1 ? DEFAULT : (int) Math.min(asked, max);
  }
}

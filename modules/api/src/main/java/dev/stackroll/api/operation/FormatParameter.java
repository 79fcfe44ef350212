package dev.stackroll.api.operation;

import dev.stackroll.api.Refusal;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import java.util.Set;

/** Chooses between JSON and CSV. The spelling {@code jsonl} is taken for JSON. */
@InQuery
public record FormatParameter(
    @Property(value = "A CSV file holds every row.", choices = "json, csv") String format) {
  public FormatParameter {
    format = Text.lower(format.strip());
    if (!Set.of("", "csv", "json", "jsonl").contains(format)) {
      throw Refusal.invalidRequest(
          "The format %s is unknown. Use csv or json.".formatted(Text.quoted(format)));
    }
  }

  public boolean wantsCsv() {
    return format.equals("csv");
  }
}

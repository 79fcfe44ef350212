package dev.stackroll.api.stacks;

import dev.stackroll.api.Refusal;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.model.Text;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.schema.Property;
import java.util.Map;

/** Sorts and pages a list of stored stacks or events, and chooses the form of its rows. */
@InQuery
public record ListParameters(
    @Property("A field, with - in front for descending.") String sort,
    CursorPaging paging,
    @Property(choices = "summary") String mode) {
  /** Says what to ask of the ranking in place of each mode that Exceptionless once had. */
  private static final Map<String, String> RETIRED_MODES =
      Map.of(
          "stack_frequent", "sort=-total",
          "stack_recent", "sort=-last_occurrence",
          "stack_users", "sort=-users",
          "stack_new", "the filter first_occurrence:[A TO B] and sort=-first_occurrence");

  public ListQuery query(ReadSelection selection) {
    return paging.query(selection, sort);
  }

  public boolean wantsSummaries() {
    requireKnownMode(mode);
    return !mode.isEmpty();
  }

  static void requireKnownMode(String sent) {
    String mode = Text.lower(sent);
    if (!mode.isEmpty() && !mode.equals("summary")) {
      String replacement = RETIRED_MODES.get(mode);
      throw Refusal.invalidRequest(
          replacement == null
              ? "The mode %s is unknown. Use summary, or none.".formatted(Text.quoted(mode))
              : "There is no mode %s. Use /api/v2/stack-rollups with %s."
                  .formatted(mode, replacement));
    }
  }
}

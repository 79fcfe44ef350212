package dev.stackroll.api.stacks;

import dev.stackroll.api.Refusal;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.operation.LimitParameter;
import dev.stackroll.model.Text;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.schema.Property;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pages a list of stacks or events. */
@InQuery
public record CursorPaging(
    LimitParameter limit,
    @Property("The cursor of a previous link.") @Nullable String before,
    @Property("The cursor of a next link.") @Nullable String after,
    @Property(value = "Adds X-Result-Count.", choices = "total") @Nullable String include,
    @Property(hidden = true) @Nullable String page) {
  public ListQuery query(ReadSelection selection, String sort, ListQuery.Extra... always) {
    if (page != null) {
      throw Refusal.invalidRequest(
          "Lists are not paged by number. Leave out page, and follow the Link header, whose URLs"
              + " carry the cursors before and after.");
    }
    Set<ListQuery.Extra> extras = new HashSet<>(List.of(always));
    if (include != null) {
      if (!include.strip().equalsIgnoreCase("total")) {
        throw Refusal.invalidRequest(
            "%s cannot be included. Use include=total.".formatted(Text.quoted(include.strip())));
      }
      extras.add(ListQuery.Extra.TOTAL);
    }
    return new ListQuery(
        selection, sort, limit.upTo(ListQuery.MAX_LIMIT), before, after, Set.copyOf(extras));
  }
}

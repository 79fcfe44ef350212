package dev.stackroll.api.operation;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import org.jspecify.annotations.Nullable;

/** Pages a list whose cursor is the id of its last row. */
@InQuery
public record IdPaging(
    LimitParameter limit, @Property("The cursor of a next link.") @Nullable String after) {
  public long afterId(String kind, long beforeFirst) {
    Long id = after == null ? Long.valueOf(beforeFirst) : Longs.tryParse(after);
    if (id == null) {
      throw new Problem(
          Problem.Code.MALFORMED_CURSOR,
          "The cursor %s is not a %s's id. Follow the Link header."
              .formatted(Text.quoted(Strings.nullToEmpty(after)), kind));
    }
    return id;
  }
}

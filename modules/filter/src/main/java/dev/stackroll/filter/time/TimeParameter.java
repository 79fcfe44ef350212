package dev.stackroll.filter.time;

import dev.stackroll.model.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code time} parameter, split from the prefix that picks a stack's date field.
 *
 * @param field {@code "first"} or {@code "last"}; null without a prefix
 * @param range the rest of the text, unchanged
 */
public record TimeParameter(@Nullable String field, String range) {
  private static final Pattern PREFIX =
      Pattern.compile("\\s*(first|last)\\s*\\|", Pattern.CASE_INSENSITIVE);

  public static TimeParameter split(String text) {
    Matcher prefix = PREFIX.matcher(text);
    return prefix.lookingAt()
        ? new TimeParameter(Text.lower(prefix.group(1)), text.substring(prefix.end()))
        : new TimeParameter(null, text);
  }
}

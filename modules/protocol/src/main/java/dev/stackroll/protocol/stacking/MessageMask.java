package dev.stackroll.protocol.stacking;

import dev.stackroll.model.Text;
import dev.stackroll.model.formats.EmailAddresses;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces a message to its wording, by putting {@code #} for each value in it. */
public final class MessageMask {
  /** A message's opening says what failed, while its tail mostly differs between occurrences. */
  static final int MAX_CHARS = 500;

  /** Values are longer than their mask, so more is read than is kept. */
  private static final int MAX_READ_CHARS = 2_000;

  /** Database drivers append the statement and its values, and loggers append a trace. */
  private static final Pattern APPENDIX =
      Pattern.compile(
          """
          \\n\\s{0,8}+ (?: at\\s | (?i:detail|hint|where|context|position): | LINE\\s[\\d\\#] | Traceback\\s )
          | [(\\[] (?:SQL|Connection):\\s | ;\\sSQL\\sstatement: | ,\\swhile\\scompiling:
          """,
          Pattern.COMMENTS);

  private static final Pattern ADDRESS_LIST = Pattern.compile("\\[email](?:[,;]? ?\\[email])++");

  /** This matches up to three words, and stops at anything that could be a value. */
  private static final Pattern OPENING =
      Pattern.compile("\\p{L}[\\p{L}']++(?:[:,]? \\p{L}[\\p{L}']++){0,2}");

  private static final List<MessageValue> VALUES = List.of(MessageValue.values());

  private MessageMask() {}

  public static String apply(String message) {
    String text = EmailAddresses.mask(tellingLines(message));
    text = text.contains("[email]") ? ADDRESS_LIST.matcher(text).replaceAll("[email]") : text;
    for (MessageValue value : VALUES) {
      text = value.maskIn(text);
    }
    return Text.truncate(text, MAX_CHARS);
  }

  /** Returns the first few words, which seldom hold a value even of a kind that no mask finds. */
  static String opening(String message) {
    Matcher words = OPENING.matcher(apply(message));
    return words.find() ? words.group() : "";
  }

  /** Cuts off the statement or the trace that may follow a message. */
  static String withoutAppendix(String message) {
    if (message.indexOf('\n') < 0 && message.indexOf(':') < 0) {
      return message;
    }
    Matcher appendix = APPENDIX.matcher(message);
    return appendix.find() && appendix.start() > 0
        ? message.substring(0, appendix.start()).strip()
        : message;
  }

  /** Between the first line and the last, a message lists rows, frames or an excerpt of code. */
  private static String tellingLines(String message) {
    String read = Text.truncate(message, MAX_READ_CHARS).strip();
    String text = withoutAppendix(read);
    // A cut splits no surrogate pair, so a text that was cut may be one character short.
    boolean hasItsEnd = message.length() < MAX_READ_CHARS - 1 || text.length() < read.length();
    int firstEnd = text.indexOf('\n');
    // An object that is printed on several lines has its content in the middle.
    if (firstEnd < 0 || text.startsWith("{")) {
      return text;
    }
    String last = text.substring(text.lastIndexOf('\n')).strip();
    return text.substring(0, firstEnd).strip() + (hasItsEnd ? "\n" + last : "");
  }
}

package dev.stackroll.protocol.files;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Doubles;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one file, with either decimal mark, and with or without grouped digits. */
final class Numbers {
  private static final int MAX_CHARS = 100;
  private static final Pattern WITH_POINT =
      Pattern.compile(
          "[-+]?(?:[1-9]\\d{0,2}(?:,\\d{3})++|\\d*+)(?:\\.\\d*+)?(?:[eE][-+]?\\d{1,3})?");
  private static final Pattern WITH_COMMA =
      Pattern.compile(
          "[-+]?(?:[1-9]\\d{0,2}(?:\\.\\d{3})++|\\d*+)(?:,\\d*+)?(?:[eE][-+]?\\d{1,3})?");
  private static final CharMatcher SPACERS = CharMatcher.anyOf(" '’\u00a0\u202f");

  private final Question<FileOptions.DecimalMark> mark;

  Numbers(FileOptions options) {
    mark = new Question<>(options.decimalMark(), "--decimal-mark point or comma");
  }

  /** Spreadsheets part cells with semicolons where the comma is their decimal mark. */
  void survey(String text, boolean amongSemicolons) {
    Double byPoint = parse(text, FileOptions.DecimalMark.POINT);
    Double byComma = parse(text, FileOptions.DecimalMark.COMMA);
    if (Objects.equals(byPoint, byComma)) {
      return;
    }
    if (byPoint == null || byComma == null) {
      mark.proven(
          byPoint == null ? FileOptions.DecimalMark.COMMA : FileOptions.DecimalMark.POINT, text);
    } else {
      mark.doubted(
          text,
          text.contains(",") != amongSemicolons
              ? null
              : amongSemicolons ? FileOptions.DecimalMark.COMMA : FileOptions.DecimalMark.POINT);
    }
  }

  void settle(Consumer<String> notices) {
    mark.settle(notices);
  }

  double read(String text) {
    Double number = parse(text, requireNonNullElse(mark.answer(), FileOptions.DecimalMark.POINT));
    if (number == null && mark.answer() == null) {
      number = parse(text, FileOptions.DecimalMark.COMMA);
    }
    if (number == null) {
      throw new Problem(
          Problem.Code.INVALID_BODY, "%s is not a number.".formatted(Text.quoted(text)));
    }
    return number;
  }

  private static @Nullable Double parse(String text, FileOptions.DecimalMark mark) {
    String bare = SPACERS.removeFrom(text);
    boolean point = mark == FileOptions.DecimalMark.POINT;
    if (bare.length() > MAX_CHARS || !(point ? WITH_POINT : WITH_COMMA).matcher(bare).matches()) {
      return null;
    }
    Double number =
        Doubles.tryParse(point ? bare.replace(",", "") : bare.replace(".", "").replace(',', '.'));
    return number != null && Double.isFinite(number) ? number : null;
  }
}

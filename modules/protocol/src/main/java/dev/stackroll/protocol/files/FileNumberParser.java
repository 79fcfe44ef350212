package dev.stackroll.protocol.files;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Doubles;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.files.ImportOptions.DecimalMark;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one file, with either decimal mark, and with or without grouped digits. */
final class FileNumberParser {
  private static final int MAX_CHARS = 100;
  private static final Pattern WITH_POINT =
      Pattern.compile(
          "[-+]?(?:[1-9]\\d{0,2}(?:,\\d{3})++|\\d*+)(?:\\.\\d*+)?(?:[eE][-+]?\\d{1,3})?");
  private static final Pattern WITH_COMMA =
      Pattern.compile(
          "[-+]?(?:[1-9]\\d{0,2}(?:\\.\\d{3})++|\\d*+)(?:,\\d*+)?(?:[eE][-+]?\\d{1,3})?");
  private static final CharMatcher SPACERS = CharMatcher.anyOf(" '’\u00a0\u202f");

  private final AmbiguousNotation<DecimalMark> mark;

  FileNumberParser(ImportOptions options) {
    mark = new AmbiguousNotation<>(options.decimalMark(), "--decimal-mark point or comma");
  }

  /** Spreadsheets separate cells with semicolons where the comma is their decimal mark. */
  void observe(String text, boolean amongSemicolons) {
    Double byPoint = parse(text, DecimalMark.POINT);
    Double byComma = parse(text, DecimalMark.COMMA);
    if (Objects.equals(byPoint, byComma)) {
      return;
    }
    if (byPoint == null || byComma == null) {
      mark.addEvidence(byPoint == null ? DecimalMark.COMMA : DecimalMark.POINT, text);
    } else {
      DecimalMark usual = amongSemicolons ? DecimalMark.COMMA : DecimalMark.POINT;
      mark.addAmbiguousCell(text, text.contains(",") == amongSemicolons ? usual : null);
    }
  }

  void decideNotation(Consumer<String> notices) {
    mark.decide(notices);
  }

  double read(String text) {
    Double number = parse(text, requireNonNullElse(mark.reading(), DecimalMark.POINT));
    if (number == null && mark.reading() == null) {
      number = parse(text, DecimalMark.COMMA);
    }
    if (number == null) {
      throw Problem.invalidBody("%s is not a number.".formatted(Text.quoted(text)));
    }
    return number;
  }

  private static @Nullable Double parse(String text, DecimalMark mark) {
    String bare = SPACERS.removeFrom(text);
    boolean point = mark == DecimalMark.POINT;
    if (bare.length() > MAX_CHARS || !(point ? WITH_POINT : WITH_COMMA).matcher(bare).matches()) {
      return null;
    }
    Double number =
        Doubles.tryParse(point ? bare.replace(",", "") : bare.replace(".", "").replace(',', '.'));
    return number != null && Double.isFinite(number) ? number : null;
  }
}

package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleTextMatch.bare;
import static dev.stackroll.acceptance.searching.OracleTextMatch.escape;
import static dev.stackroll.acceptance.searching.OracleTextMatch.phrase;
import static dev.stackroll.acceptance.searching.OracleTextMatch.regex;
import static dev.stackroll.acceptance.searching.OracleTextMatch.wildcard;
import static dev.stackroll.acceptance.searching.OracleTextMatch.words;

import dev.stackroll.acceptance.searching.DocumentedField.Kind;
import java.util.List;
import java.util.Locale;

/** Makes values and patterns out of stored text, so that they hit, or only just miss. */
final class TextMatchGenerator {
  /** So many of the forms, from the first on, are no patterns. */
  static final int LITERAL_FORMS = 2;

  private final SeededChoices dice;

  TextMatchGenerator(SeededChoices dice) {
    this.dice = dice;
  }

  /**
   * A bare value, a phrase, a wildcard and a regular expression.
   *
   * @param other the next value of the same field, which a match must not run on into
   */
  List<OracleTextMatch> eachForm(Kind kind, String stored, String other) {
    return kind == Kind.WORDS ? overWords(stored, other) : overText(kind, stored, other);
  }

  private List<OracleTextMatch> overText(Kind kind, String stored, String other) {
    String text = dice.percent(kind == Kind.EXACT ? 15 : 50) ? recased(stored) : stored;
    return List.of(
        OracleTextMatch.plain(value(kind, text)),
        phrase(value(kind, text)),
        dice.pick(
            List.of(
                wildcard(head(text), '*', ""),
                wildcard("", '*', tail(text)),
                wildcard(text, '*', ""),
                wildcard(head(text), '*', tail(other)),
                withOneCharacterWild(text))),
        regex(
            dice.pick(
                escape(head(text)) + ".*",
                ".+" + escape(tail(text)),
                escape(text) + "|" + escape(other),
                escape(text).replaceAll("[0-9]+", "\\\\d+"),
                escape(head(text)) + "[^0-9]*" + escape(tail(other)),
                "(" + escape(head(text)) + "){1,2}\\S?.{0,6}",
                "[a-m].*" + escape(tail(text)))));
  }

  private String value(Kind kind, String text) {
    if (kind == Kind.RELEASE) {
      String tail = dice.percent(50) ? text.replaceFirst("^(.+@)?[vV]?", "") : text;
      String leading = dice.percent(60) ? tail.replaceFirst("[.+@-][^.+@-]*$", "") : tail;
      return dice.percent(25) ? leading.replaceAll("(?<![^.])(?=[0-9]+([.+-]|$))", "00") : leading;
    }
    boolean cut = dice.percent(kind == Kind.WHOLE ? 25 : 10);
    return cut && kind != Kind.CHOICE ? head(text) : text;
  }

  private List<OracleTextMatch> overWords(String stored, String other) {
    List<String> words = words(stored);
    int at = dice.below(words.size());
    List<String> run = words.subList(at, Math.min(words.size(), at + 2 + dice.below(2)));
    String word = dice.percent(50) ? recased(run.get(0)) : run.get(0);
    String last = run.get(run.size() - 1);
    String end = words.get(words.size() - 1);
    String start = words(other).get(0);
    return List.of(
        bare(dice.pick(word, word, head(word), String.join(".", run))),
        phrase(
            dice.pick(
                stored,
                recased(String.join(" ", run)),
                String.join(", ", run),
                last + " " + word,
                end + " " + start)),
        dice.pick(
            List.of(
                wildcard(head(word), '*', ""),
                wildcard("", '*', tail(word)),
                withOneCharacterWild(word),
                wildcard(word + "." + head(last), '*', ""),
                wildcard(word + " ", '*', tail(last)),
                wildcard(end + "-", '*', start))),
        regex(
            dice.pick(
                head(word) + ".*",
                word + ".*" + last,
                end + ".+" + start,
                String.join(" ", run).replaceAll("[0-9]+", "\\\\d+"),
                String.join("\\.", run),
                String.join("\\s", run),
                "(" + word + "|" + start + ")s?",
                "\\S+ " + last,
                "[a-m][a-z]{2,5} " + last)));
  }

  private OracleTextMatch withOneCharacterWild(String text) {
    int at = text.offsetByCodePoints(0, dice.below(length(text)));
    return wildcard(text.substring(0, at), '?', text.substring(text.offsetByCodePoints(at, 1)));
  }

  private String head(String text) {
    return text.substring(0, text.offsetByCodePoints(0, 1 + dice.below(length(text))));
  }

  private String tail(String text) {
    return text.substring(text.offsetByCodePoints(0, dice.below(length(text))));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** In upper case, unless that would make an operator or other letters of it. */
  private static String recased(String text) {
    String upper = text.toUpperCase(Locale.ROOT);
    boolean same = OracleTextMatch.lower(upper).equals(OracleTextMatch.lower(text));
    return same && !upper.matches("AND|OR|NOT|TO") ? upper : text;
  }
}

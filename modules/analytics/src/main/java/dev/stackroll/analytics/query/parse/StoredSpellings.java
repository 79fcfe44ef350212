package dev.stackroll.analytics.query.parse;

import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.filter.regex.PatternLiterals;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.formats.PercentEncoding;
import dev.stackroll.protocol.tracking.TrackedUrl;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists the spellings under which a filter's text may be stored. Ingestion composes accents, puts
 * campaigns in lower case and currencies in upper case, and spells pages as the site's rules say.
 * The text as typed is always among them, since older events were stored under other rules.
 */
record StoredSpellings(FilterRules rules) {
  private static final TextPattern SLASH = new TextPattern.Literal('/');

  static boolean isPath(String dimension) {
    return dimension.equals(Dimensions.PAGE) || dimension.equals(Dimensions.ENTRY_PAGE);
  }

  Set<String> ofValue(String dimension, String typed) {
    Stream<String> spellings = respellings(dimension).map(respell -> respell.apply(typed));
    if (isPath(dimension) && typed.startsWith("/")) {
      spellings = Stream.concat(spellings, Stream.of(rules.spelledPage(typed)));
    } else if (dimension.equals(Dimensions.HOSTNAME) || dimension.equals(Dimensions.REFERRER)) {
      spellings = Stream.concat(spellings, Stream.of(TrackedUrl.normalizeHost(typed)));
    }
    return spellings.collect(Collectors.toUnmodifiableSet());
  }

  List<TextPattern> ofPattern(String dimension, TextPattern typed) {
    List<TextPattern> forms =
        isPath(dimension) && rules.site().trimTrailingSlash()
            ? List.of(typed, withoutFinalSlash(typed))
            : List.of(typed);
    return forms.stream()
        .flatMap(
            form -> respellings(dimension).map(respell -> PatternLiterals.respelled(form, respell)))
        .distinct()
        .toList();
  }

  private Stream<UnaryOperator<String>> respellings(String dimension) {
    if (dimension.equals(EventCurrency.DIMENSION)) {
      return Stream.of(text -> text, Text::lower, text -> text.toUpperCase(Locale.ROOT));
    }
    return Stream.of(text -> text, Text::decomposed, Text::composed, asIngested(dimension));
  }

  private UnaryOperator<String> asIngested(String dimension) {
    if (isPath(dimension)) {
      return text -> rules.site().cased(Text.composed(PercentEncoding.decodePath(text)));
    }
    boolean lowered =
        dimension.equals(Dimensions.SOURCE) || Dimensions.OF_CAMPAIGN.contains(dimension);
    return text -> Text.composed(lowered ? Text.lower(text) : text);
  }

  /** Only a whole path loses it, or a search for pages that end in a slash would find any page. */
  private static TextPattern withoutFinalSlash(TextPattern pattern) {
    List<TextPattern> parts =
        pattern instanceof TextPattern.Sequence sequence ? sequence.parts() : List.of();
    int last = parts.size() - 1;
    return last > 0 && parts.get(0).equals(SLASH) && parts.get(last).equals(SLASH)
        ? new TextPattern.Sequence(parts.subList(0, last))
        : pattern;
  }
}

package dev.stackroll.search.field;

import com.google.common.net.InetAddresses;
import dev.stackroll.filter.Match;
import dev.stackroll.filter.regex.PatternLiterals;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.schema.EventSchema;
import dev.stackroll.protocol.visitors.IpAddresses;
import java.net.InetAddress;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Lists the forms in which a filter's value may have been stored when an event sent it. */
final class StoredForms {
  private StoredForms() {}

  /** An event keeps its accents as they came, joined with their letters or apart from them. */
  static List<Match> ofAccents(Match typed) {
    return Stream.of(typed, respelled(typed, Text::composed), respelled(typed, Text::decomposed))
        .distinct()
        .toList();
  }

  static List<String> ofHexId(String typed) {
    return List.of(Text.lower(typed));
  }

  static List<String> ofType(String typed) {
    return List.of(Text.truncate(Text.lower(typed.strip()), EventSchema.TYPE_CHARS));
  }

  static List<String> ofEnvironment(String typed) {
    return List.of(Text.truncate(typed, EventSchema.ENVIRONMENT_CHARS).strip());
  }

  /** A tag that came in a list is kept whole, while one from a map has a name and a value. */
  static List<String> ofTag(String typed) {
    int colon = typed.indexOf(':');
    return colon < 0
        ? List.of(typed.strip())
        : List.of(
            typed.strip(),
            typed.substring(0, colon).strip() + ":" + tagValue(typed.substring(colon + 1)));
  }

  static List<String> ofTagValue(String typed) {
    return List.of(typed, tagValue(typed));
  }

  /** An IPv6 address may be written in short or in full. */
  static List<String> ofIpAddress(String typed) {
    InetAddress address = IpAddresses.parse(typed);
    return address == null
        ? List.of(typed)
        : List.of(typed, InetAddresses.toAddrString(address), address.getHostAddress());
  }

  private static String tagValue(String typed) {
    return Text.truncate(typed.strip(), EventSchema.TAG_VALUE_CHARS);
  }

  private static Match respelled(Match match, UnaryOperator<String> respell) {
    if (match instanceof Match.Value value) {
      return new Match.Value(respell.apply(value.text()), value.quoted());
    } else if (match instanceof Match.Wildcard wildcard) {
      return new Match.Wildcard(PatternLiterals.respelled(wildcard.pattern(), respell));
    } else if (match instanceof Match.Regex regex) {
      return new Match.Regex(PatternLiterals.respelled(regex.pattern(), respell), regex.typed());
    }
    return match;
  }
}

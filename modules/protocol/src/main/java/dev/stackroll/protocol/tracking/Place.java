package dev.stackroll.protocol.tracking;

import com.google.common.base.CharMatcher;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where a visitor is. A part that is unknown is empty.
 *
 * @param country an ISO 3166 code
 */
public record Place(String country, String region, String city) {
  public static final Place UNKNOWN = new Place("", "", "");

  /** Finds places. It runs on a parser's thread. */
  public interface Locator {
    Locator NONE = address -> null;

    /** Null if there is nothing to ask, which leaves the dimensions out. */
    @Nullable Place locate(@Nullable String address);
  }

  /**
   * From the headers of a proxy, of which some percent-encode and some say XX or T1 for unknown.
   */
  public static Place ofProxy(String country, String region, String city) {
    String code = country.toUpperCase(Locale.ROOT);
    boolean known =
        code.length() == 2
            && CharMatcher.inRange('A', 'Z').matchesAllOf(code)
            && !code.equals("XX");
    return new Place(known ? code : "", Url.decodePercents(region), Url.decodePercents(city));
  }
}

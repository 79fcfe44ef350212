package dev.stackroll.protocol.tracking;

import com.google.common.base.CharMatcher;
import dev.stackroll.model.formats.PercentEncoding;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where a visitor is. The country is an ISO 3166 code, and a part that is unknown is empty. The
 * region and the city are null if the source knows only countries.
 */
public record VisitorPlace(String country, @Nullable String region, @Nullable String city) {
  public static final VisitorPlace UNKNOWN = new VisitorPlace("", "", "");

  /** Finds the place of an address. It is called on a thread that parses posts. */
  public interface Locator {
    Locator NONE = address -> null;

    /** Returns null if there is no source to ask, and the event then has no dimensions of place. */
    @Nullable VisitorPlace locate(@Nullable String address);
  }

  /** Some proxies percent-encode their headers, and some write XX or T1 for an unknown country. */
  public static VisitorPlace fromProxyHeaders(String country, String region, String city) {
    String code = country.toUpperCase(Locale.ROOT);
    boolean known =
        code.length() == 2
            && CharMatcher.inRange('A', 'Z').matchesAllOf(code)
            && !code.equals("XX");
    return new VisitorPlace(
        known ? code : "", PercentEncoding.decodePath(region), PercentEncoding.decodePath(city));
  }
}

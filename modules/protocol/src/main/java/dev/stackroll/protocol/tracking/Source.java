package dev.stackroll.protocol.tracking;

import com.google.common.base.Splitter;
import dev.stackroll.model.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A well-known place that visits come from. The file {@code sources.txt} lists them. */
record Source(String name, Category category) {
  enum Category {
    SEARCH,
    SOCIAL,
    EMAIL,
    AI,
    VIDEO,
    OTHER
  }

  private static final Pattern COUNTRY_DOMAIN = Pattern.compile("\\.(?:com|(?:com?\\.)?[a-z]{2})$");

  /** By lower-case name, alias and host. Only a host has a dot. */
  private static final Map<String, Source> KNOWN = load();

  /** A host matches itself and its subdomains, the most specific first. */
  static @Nullable Source ofHost(String host) {
    for (String domain : Url.domainsOf(host)) {
      Source source = domain.contains(".") ? ofDomain(domain) : null;
      if (source != null) {
        return source;
      }
    }
    return null;
  }

  private static @Nullable Source ofDomain(String domain) {
    Source exact = KNOWN.get(domain);
    boolean mayBeOfCountry =
        domain.endsWith(".com") || domain.lastIndexOf('.') == domain.length() - 3;
    return exact != null || !mayBeOfCountry
        ? exact
        : KNOWN.get(COUNTRY_DOMAIN.matcher(domain).replaceFirst(".*"));
  }

  /** By its name, an alias or a host, in any case. */
  static @Nullable Source named(String text) {
    Source source = KNOWN.get(Text.lower(text));
    return source != null ? source : ofHost(Url.hostName(text));
  }

  private static Map<String, Source> load() {
    Map<String, Source> known = new HashMap<>();
    for (List<String> row : Tables.read("sources.txt")) {
      var source = new Source(row.get(1), Category.valueOf(row.get(0)));
      known.put(Text.lower(source.name()), source);
      Splitter.on(' ').split(row.get(2)).forEach(spelling -> known.put(spelling, source));
    }
    return Map.copyOf(known);
  }
}

package dev.stackroll.protocol.tracking;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The body of Plausible's {@code POST /api/event}, in its long or its short spelling. */
public final class PlausibleEvent implements BrowserEvent {
  private static final Set<String> FIELDS =
      Set.of(
          "name",
          "n",
          "url",
          "u",
          "domain",
          "d",
          "referrer",
          "r",
          "hashMode",
          "h",
          "interactive",
          "i",
          "props",
          "p",
          "meta",
          "m",
          "revenue",
          "$");

  /** Each costs a post of its own. */
  private static final int MAX_DOMAINS = 10;

  /** Plausible's script sends these as a tab is left, however late. Here they would open visits. */
  private static final Set<String> PINGS = Set.of("engagement", "pageleave");

  private static final Pattern CURRENCY = Pattern.compile("[A-Za-z]{3}");

  private final List<String> domains;
  private final SentEvent event;

  private PlausibleEvent(List<String> domains, SentEvent event) {
    this.domains = domains;
    this.event = event;
  }

  /** Throws a {@link Problem} if the body is no event. */
  public static PlausibleEvent read(byte[] body) {
    Fields fields = Fields.read(body, FIELDS);
    String name = Names.event(fields.text("name", "n"));
    String sentUrl = fields.text("url", "u");
    if (sentUrl == null) {
      throw Fields.invalid("The event has no url. Send the address of its page.");
    }
    Url url = Url.parse(sentUrl, fields.flag(false, "hashMode", "h"));
    // In Plausible, a property called "source" or "page" is not the built-in one.
    Map<String, String> props =
        Names.dimensions(
            Maps.filterValues(object(fields, "props", "p", "meta", "m"), value -> !value.isBlank()),
            prop -> Dimensions.CUSTOM + prop);
    Map<String, String> revenue = object(fields, "revenue", "$");
    String currency = revenue.getOrDefault("currency", "");
    Map<String, Double> values =
        CURRENCY.matcher(currency).matches()
            ? Names.values(Map.of("revenue", revenue.getOrDefault("amount", "")))
            : Map.of();
    Map<String, String> dimensions = new LinkedHashMap<>();
    if (!values.isEmpty()) {
      dimensions.put(Dimensions.CUSTOM + "currency", currency.toUpperCase(Locale.ROOT));
    }
    props.forEach(dimensions::putIfAbsent);
    return new PlausibleEvent(
        domains(requireNonNullElse(fields.text("domain", "d"), url.host())),
        new SentEvent(
            name,
            url,
            fields.text("referrer", "r"),
            dimensions,
            values,
            fields.flag(true, "interactive", "i")));
  }

  /** The one spelling of a site's domain, which may be any name. */
  public static String domain(String sent) {
    return Url.hostName(Names.dimensionValue(sent, Hit.MAX_DIMENSION_LENGTH));
  }

  private static List<String> domains(String list) {
    List<String> domains =
        Splitter.on(',')
            .splitToStream(list)
            .map(PlausibleEvent::domain)
            .filter(domain -> !domain.isEmpty())
            .distinct()
            .toList();
    if (domains.isEmpty() || domains.size() > MAX_DOMAINS) {
      throw Fields.invalid(
          "The field domain must name 1 to %d sites, with commas between them."
              .formatted(MAX_DOMAINS));
    }
    return domains;
  }

  /** Older scripts send an object as the text of its JSON. What is neither is left out. */
  private static Map<String, String> object(Fields fields, String... spellings) {
    for (String name : spellings) {
      if (fields.isObject(name)) {
        return fields.object(name);
      } else if (fields.isScalar(name)) {
        return Fields.membersOf(Strings.nullToEmpty(fields.text(name)));
      }
    }
    return Map.of();
  }

  public List<String> domains() {
    return domains;
  }

  @Override
  public void deliver(
      Submission submission, Tracker tracker, EventReader events, Format.Sink sink) {
    if (PINGS.contains(event.name())) {
      tracker.drop("engagement");
    } else {
      tracker.trackFromBrowser(event, submission, sink);
    }
  }
}

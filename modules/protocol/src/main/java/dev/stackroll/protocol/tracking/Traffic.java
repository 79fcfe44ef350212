package dev.stackroll.protocol.tracking;

import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives where a visit came from: its campaign, referrer, source and channel. */
final class Traffic {
  /** The parameter that stands in for a blank {@code utm_source}. */
  static final String REF = "ref";

  private static final String UTM_SOURCE = "utm_source";
  private static final String UTM_MEDIUM = "utm_medium";
  private static final List<String> UTM =
      List.of(UTM_SOURCE, UTM_MEDIUM, "utm_campaign", "utm_term", "utm_content");

  /** All that say where a visitor came from, and not which page they are on. */
  static final Set<String> PARAMETERS =
      Stream.concat(UTM.stream(), Stream.of(REF)).collect(Collectors.toUnmodifiableSet());

  private static final String DIRECT = "Direct";
  private static final Set<String> EMAIL = Set.of("email", "e-mail", "e_mail", "newsletter");
  private static final Set<String> PAID =
      Set.of("cpc", "ppc", "cpm", "cpv", "cpa", "display", "banner", "retargeting", "ad", "ads");
  private static final Set<String> AFFILIATE = Set.of("affiliate", "affiliates", "partner");
  private static final Set<String> SOCIAL =
      Set.of("social", "social-network", "social-media", "social_media", "sm");

  private Traffic() {}

  /** Each step reads what the ones before it left, so a supplied value carries through. */
  static void derive(SentEvent event, TrackingOptions.Web web, Derived into) {
    if (event.url() != null && !event.url().query().isEmpty()) {
      Map<String, String> parameters = event.url().parameters();
      UTM.forEach(name -> into.offer(name, parameters.get(name)));
      into.offer(UTM_SOURCE, parameters.get(REF));
    }
    into.offer("referrer", referrer(event.referrer(), into.get(Dimensions.HOSTNAME), web));
    into.offer("source", source(into.get(UTM_SOURCE), into.get("referrer"), web));

    String source = into.get("source");
    String medium = Text.lower(into.get(UTM_MEDIUM));
    boolean referred =
        !(source.equals(DIRECT) || source.isEmpty())
            || !medium.isEmpty()
            || !into.get("referrer").isEmpty();
    into.offer("channel", channel(category(into), medium, referred));
  }

  private static String referrer(@Nullable String sent, String pageHost, TrackingOptions.Web web) {
    String host = sent == null ? "" : Url.parse(sent).host();
    boolean internal =
        host.equals(pageHost)
            || Url.domainsOf(host).stream().anyMatch(web.internalHosts()::contains);
    return internal ? "" : host;
  }

  private static String source(String utmSource, String referrer, TrackingOptions.Web web) {
    if (!utmSource.isEmpty()) {
      Source known = Source.named(utmSource);
      return known == null ? utmSource : known.name();
    }
    for (String domain : Url.domainsOf(referrer)) {
      String configured = web.sources().get(domain);
      if (configured != null) {
        return configured;
      }
    }
    Source known = Source.ofHost(referrer);
    if (known != null) {
      return known.name();
    }
    return referrer.isEmpty() ? DIRECT : referrer;
  }

  private static Source.Category category(Derived dimensions) {
    Source known = Source.named(dimensions.get("source"));
    if (known == null) {
      known = Source.ofHost(dimensions.get("referrer"));
    }
    return known == null ? Source.Category.OTHER : known.category();
  }

  private static String channel(Source.Category category, String medium, boolean referred) {
    if (category == Source.Category.EMAIL || EMAIL.contains(medium)) {
      return "Email";
    } else if (PAID.contains(medium) || medium.startsWith("paid")) {
      return paidChannel(category, medium);
    } else if (AFFILIATE.contains(medium)) {
      return "Affiliates";
    } else if (category == Source.Category.SOCIAL || SOCIAL.contains(medium)) {
      return "Organic Social";
    } else if (category == Source.Category.SEARCH || medium.equals("organic")) {
      return "Organic Search";
    } else if (category == Source.Category.AI) {
      return "AI Assistants";
    } else if (category == Source.Category.VIDEO || medium.equals("video")) {
      return "Video";
    }
    return referred ? "Referral" : DIRECT;
  }

  private static String paidChannel(Source.Category category, String medium) {
    if (category == Source.Category.SEARCH) {
      return "Paid Search";
    } else if (category == Source.Category.SOCIAL || medium.contains("social")) {
      return "Paid Social";
    }
    return medium.contains("search") || medium.equals("cpc") || medium.equals("ppc")
        ? "Paid Search"
        : "Paid Other";
  }
}

package dev.stackroll.protocol.tracking;

import com.google.common.collect.ImmutableSet;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.protocol.tracking.TrackingOptions.SiteRules;
import dev.stackroll.protocol.tracking.TrafficSource.Category;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Derives where a visitor came from: the campaign, referrer, source and channel. */
final class TrafficAttribution {
  /** This parameter stands in for a blank {@code utm_source}. */
  static final String REF_PARAMETER = "ref";

  private static final String UTM_SOURCE = "utm_source";
  private static final String UTM_MEDIUM = "utm_medium";
  private static final List<String> UTM_PARAMETERS =
      List.of(UTM_SOURCE, UTM_MEDIUM, "utm_campaign", "utm_term", "utm_content");

  /** These say where a visitor came from, and not which page they are on. */
  static final Set<String> CAMPAIGN_PARAMETERS =
      ImmutableSet.<String>builder().addAll(UTM_PARAMETERS).add(REF_PARAMETER).build();

  private static final String DIRECT = "Direct";
  private static final Set<String> EMAIL_MEDIUMS =
      Set.of("email", "e-mail", "e_mail", "newsletter");
  private static final Set<String> PAID_MEDIUMS =
      Set.of("cpc", "ppc", "cpm", "cpv", "cpa", "display", "banner", "retargeting", "ad", "ads");
  private static final Set<String> AFFILIATE_MEDIUMS = Set.of("affiliate", "affiliates", "partner");
  private static final Set<String> SOCIAL_MEDIUMS =
      Set.of("social", "social-network", "social-media", "social_media", "sm");

  private TrafficAttribution() {}

  /** Each step reads what the ones before it left, so a supplied value carries through. */
  static void derive(SentEvent event, SiteRules site, DimensionCollector into) {
    if (event.url() != null && !event.url().query().isEmpty()) {
      Map<String, String> parameters = event.url().parameters();
      UTM_PARAMETERS.forEach(name -> into.offer(name, parameters.get(name)));
      into.offer(UTM_SOURCE, parameters.get(REF_PARAMETER));
    }
    String pageHost = into.getOrEmpty(Dimensions.HOSTNAME);
    into.offer("referrer", externalReferrer(event.referrer(), pageHost, site));
    String referrer = into.getOrEmpty("referrer");
    into.offer("source", sourceName(into.getOrEmpty(UTM_SOURCE), referrer, site));

    String source = into.getOrEmpty("source");
    String medium = Text.lower(into.getOrEmpty(UTM_MEDIUM));
    boolean hasSource = !source.equals(DIRECT) && !source.isEmpty();
    boolean referred = hasSource || !medium.isEmpty() || !referrer.isEmpty();
    into.offer("channel", channel(category(source, referrer), medium, referred));
  }

  private static String externalReferrer(@Nullable String sent, String pageHost, SiteRules site) {
    String host = sent == null ? "" : TrackedUrl.parse(sent).host();
    boolean internal =
        host.equals(pageHost)
            || TrackedUrl.domainsOf(host).stream().anyMatch(site.internalHosts()::contains);
    return internal ? "" : host;
  }

  private static String sourceName(String utmSource, String referrer, SiteRules site) {
    if (!utmSource.isEmpty()) {
      TrafficSource known = TrafficSource.named(utmSource);
      return known == null ? utmSource : known.name();
    }
    for (String domain : TrackedUrl.domainsOf(referrer)) {
      String configured = site.sources().get(domain);
      if (configured != null) {
        return configured;
      }
    }
    TrafficSource known = TrafficSource.ofHost(referrer);
    if (known != null) {
      return known.name();
    }
    return referrer.isEmpty() ? DIRECT : referrer;
  }

  private static Category category(String source, String referrer) {
    TrafficSource known = TrafficSource.named(source);
    if (known == null) {
      known = TrafficSource.ofHost(referrer);
    }
    return known == null ? Category.OTHER : known.category();
  }

  private static String channel(Category category, String medium, boolean referred) {
    if (category == Category.EMAIL || EMAIL_MEDIUMS.contains(medium)) {
      return "Email";
    } else if (PAID_MEDIUMS.contains(medium) || medium.startsWith("paid")) {
      return paidChannel(category, medium);
    } else if (AFFILIATE_MEDIUMS.contains(medium)) {
      return "Affiliates";
    } else if (category == Category.SOCIAL || SOCIAL_MEDIUMS.contains(medium)) {
      return "Organic Social";
    } else if (category == Category.SEARCH || medium.equals("organic")) {
      return "Organic Search";
    } else if (category == Category.AI) {
      return "AI Assistants";
    } else if (category == Category.VIDEO || medium.equals("video")) {
      return "Video";
    }
    return referred ? "Referral" : DIRECT;
  }

  private static String paidChannel(Category category, String medium) {
    if (category == Category.SEARCH) {
      return "Paid Search";
    } else if (category == Category.SOCIAL || medium.contains("social")) {
      return "Paid Social";
    }
    return medium.contains("search") || medium.equals("cpc") || medium.equals("ppc")
        ? "Paid Search"
        : "Paid Other";
  }
}

package dev.stackroll.protocol.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.stackroll.model.Json;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.body.RejectedEntry;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DerivationTest {
  private static final Instant NOW = Instant.parse("2026-05-01T12:00:00Z");
  private static final EventReader READER = new EventReader(BodyLimits.DEFAULT);

  private final List<Hit> hits = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://WWW.Shop.example./Cart/?a=1#top | /Cart   | shop.example
          https://shop.example                    | /       | shop.example
          http://ann:pw@shop.example:8080/a%20b   | /a b    | shop.example
          shop.example/100%                       | /100%   | shop.example
          shop.example/cart/;jsessionid=A1?a=1    | /cart   | shop.example
          /pricing?x                              | /pricing |
          """)
  void aUrlGivesThePageAndTheHost(String url, String page, String host) {
    Map<String, String> dimensions = view(Map.of("url", url)).dimensions();
    assertThat(dimensions.get("page")).isEqualTo(page);
    assertThat(dimensions.get("hostname")).isEqualTo(host);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                   | ''                             | Direct       | Direct
          ''                                   | https://www.shop.example/a     | Direct       | Direct
          ''                                   | https://www.google.co.uk/      | Google       | Organic Search
          ''                                   | https://mail.google.com/       | Gmail        | Email
          ''                                   | https://gemini.google.com/     | Gemini       | AI Assistants
          ''                                   | https://news.google.com/       | Google News  | Referral
          ''                                   | https://t.co/x                 | Twitter      | Organic Social
          ''                                   | https://m.youtube.com/         | YouTube      | Video
          ''                                   | https://blog.example/a         | blog.example | Referral
          UTM_Source=FB&utm_medium=CPC         | ''                             | Facebook     | Paid Social
          utm_source=acme&utm_medium=cpc       | ''                             | acme         | Paid Search
          utm_source=acme&utm_medium=banner    | ''                             | acme         | Paid Other
          utm_source=acme&utm_medium=paid      | https://bing.com               | acme         | Paid Search
          utm_source=&ref=hn                   | ''                             | Hacker News  | Organic Social
          utm_source=a+b&utm_medium=affiliate  | ''                             | a b          | Affiliates
          utm_medium=email                     | https://google.com             | Google       | Email
          """)
  void theCampaignAndTheReferrerGiveTheSourceAndTheChannel(
      String query, String referrer, String source, String channel) {
    assertThat(
            view(Map.of("url", "https://shop.example/?" + query, "referrer", referrer))
                .dimensions())
        .containsEntry("source", source)
        .containsEntry("channel", channel)
        .containsEntry("page", "/");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Edge             | Windows | Desktop | Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36 Edg/126.0.0.0
          Safari           | iOS     | Mobile  | Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1
          Samsung Internet | Android | Tablet  | Mozilla/5.0 (Linux; Android 13; SM-X700) AppleWebKit/537.36 (KHTML, like Gecko) SamsungBrowser/25.0 Chrome/121.0.0.0 Safari/537.36
          Chrome           | Android | Mobile  | Mozilla/5.0 (Linux; Android 10; CUBOT X30) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Mobile Safari/537.36
          """)
  void theUserAgentGivesTheDevice(String browser, String os, String device, String agent) {
    assertThat(view(Map.of("user_agent", agent)).dimensions())
        .containsEntry("browser", browser)
        .containsEntry("os", os)
        .containsEntry("device", device)
        .doesNotContainKey("browser_version");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Googlebot | Search  | Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)
          GPTBot    | AI      | Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2)
          AcmeBot   | Other   | Mozilla/5.0 (compatible; AcmeBot/1.0)
          curl      | Scripts | curl/8.5.0
          homemade  | Scripts | homemade
          """)
  void aBotIsDroppedUnlessTheProjectStoresIt(String bot, String category, String agent) {
    Map<String, Object> event = Map.of("name", "pageview", "url", "/a", "user_agent", agent);
    assertThat(read(Map.of(), event)).isEmpty();
    assertThat(hits).isEmpty();

    read(Map.of("store_bots", true), event);

    assertThat(hits.get(0).name()).isEqualTo("$bot");
    assertThat(hits.get(0).dimensions())
        .isEqualTo(Map.of("bot", bot, "bot_category", category, "event", "pageview", "page", "/a"));
  }

  @Test
  void namesAndValuesAreNormalisedAndWhatCannotCountIsLeftOut() {
    Hit hit =
        view(
            Map.of(
                "name",
                " sign\0up ",
                "url",
                "/a",
                "dimensions",
                Map.of(
                    " plan ",
                    "p\0r\to ",
                    "a,b",
                    "x",
                    "entry_page",
                    "/forged",
                    "page",
                    "/given",
                    "long",
                    "x".repeat(511) + "😀"),
                "values",
                Map.of("price", "1.5", "$own", 1, "bad", "NaN")));
    assertThat(hit.name()).isEqualTo("signup");
    assertThat(hit.dimensions())
        .containsEntry("dimensions.plan", "p r o")
        .containsEntry("page", "/given")
        .containsEntry("dimensions.long", "x".repeat(511))
        .doesNotContainKeys("entry_page", "dimensions.a,b");
    assertThat(hit.values()).isEqualTo(Map.of("price", 1.5));
  }

  @Test
  void aBadEventIsRejectedByNameAndItsNeighboursStay() {
    List<RejectedEntry> rejected =
        read(
            Map.of(),
            List.of(
                Map.of("name", " "),
                Map.of("name", "$session"),
                Map.of("name", "early", "date", NOW.plusSeconds(3_601).toString()),
                Map.of("name", "vague", "date", "soon"),
                Map.of("name", "x", "dimensions", 3),
                Map.of("name", "good")));
    assertThat(rejected).extracting(RejectedEntry::index).containsExactly(0, 1, 2, 3, 4);
    assertThat(rejected.get(2).reason()).contains("'early'", "hour ahead");
    assertThat(hits).extracting(Hit::name).containsExactly("good");
  }

  private Hit view(Map<String, Object> fields) {
    Map<String, Object> event = new HashMap<>(Map.of("name", "pageview"));
    event.putAll(fields);
    assertThat(read(Map.of(), event)).isEmpty();
    return Iterables.getOnlyElement(hits);
  }

  private List<RejectedEntry> read(Map<String, Object> options, Object body) {
    var deriver =
        new HitDeriver(
            TrackingOptions.SECTION.read().apply(Json.MAPPER.valueToTree(options)),
            VisitorPlace.Locator.NONE);
    return new TrackFormat(deriver)
        .read(
            new Submission(Json.bytes(body), null, UTF_8, NOW, ZoneOffset.UTC, null, null),
            READER,
            new PostFormat.EventSink() {
              @Override
              public void acceptStacked(StackedEvent event, int index) {
                throw new AssertionError(event);
              }

              @Override
              public void acceptTracked(TrackedEvent event, int index) {
                hits.add(event.hit());
              }
            });
  }
}

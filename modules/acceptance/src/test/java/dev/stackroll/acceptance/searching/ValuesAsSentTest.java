package dev.stackroll.acceptance.searching;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A value finds the event that was sent with it, whatever ingestion has made of it. */
@Tag("stores")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ValuesAsSentTest {
  private static final String SENTRY_ID = "9ec79c33ec9942ab8353589fcb2e04dc";
  private static final String LONG_TEXT = "long-".repeat(50);

  private final ApiClient api = TestServer.shared().admin();
  private final TestProject project = api.createProject();

  @BeforeAll
  void send() {
    sendAsSentry(
        """
        {"logger": "ann", "message": "Slow", "event_id": "%s", "level": "warning",
         "release": "com.shop.app@2.4.0+77", "tags": {"region ": " eu", "url": "%s"},
         "user": {"id": 42, "email": "Ann@example.com", "username": "annie"}}
        """
            .formatted(SENTRY_ID, LONG_TEXT));
    sendAsSentry(
        """
        {"logger": "bob", "message": "Down", "level": "critical", "environment": "%s",
         "release": "com.shop.app@2.40.0+78", "user": {"id": 421, "ip_address": "2001:db8::7"}}
        """
            .formatted(LONG_TEXT));
    api.submit(
        project,
        Json.read(
            """
            {"source": "cy", "message": "%s", "release": "2.4.0", "@level": "Warning",
             "reference_id": "0f8fad5b-d9cb-469f-a165-70867728950e",
             "@user": {"identity": "7", "data": {"EmailAddress": "cy@corp.example"}}}
            """
                .formatted(Text.decomposed("Café fermé"))));
    api.flush();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ann@example.com                                   | ann
          user:ann@example.com                              | ann
          user.email:ANN@example.com                        | ann
          user:annie                                        | ann
          user:corp.example                                 | cy
          user:42                                           | ann
          user:42*                                          | ann bob
          level:warning                                     | ann cy
          level:warn                                        | ann cy
          level:critical                                    | bob
          release:2.4.0                                     | ann cy
          release:2.4*                                      | ann bob cy
          release:com.shop.app                              | ann bob
          release:77                                        | ''
          first_release:2.4                                 | ann cy
          last_release:COM.shop.app@2.40                    | bob
          9EC79C33-EC99-42AB-8353-589FCB2E04DC              | ann
          id:9ec79c33-ec99-42ab-8353-589fcb2e04dc           | ann
          reference:9EC79C33EC9942AB8353589FCB2E04DC        | ann
          reference:0F8FAD5BD9CB469FA16570867728950E        | cy
          type:" Log "                                      | ann bob cy
          tag:"region : eu"                                 | ann
          tags.url:LONG_TEXT                                | ann
          environment:LONG_TEXT                             | bob
          ip:2001:DB8:0:0:0:0:0:7                           | bob
          café                                              | cy
          message:fermé*                                    | cy
          -message:café                                     | ann bob
          """)
  void aFilterFindsTheEventsThatWereSentWithItsValue(String filter, String sources) {
    assertThat(
            api.get(project.path("events"), "filter", filter.replace("LONG_TEXT", LONG_TEXT))
                .column("source"))
        .containsExactlyInAnyOrderElementsOf(Text.words(sources));
  }

  @ParameterizedTest
  @ValueSource(strings = {"release", "first_release"})
  void aListMayHaveMoreReleasesThanAFilterMayHavePatterns(String field) {
    String path = project.path("events");

    assertThat(api.get(path, "filter", field + longList("", " OR ", "2.40")).column("source"))
        .containsExactly("bob");
    assertThat(api.get(path, "filter", field + longList("-", "* ", "2.40*")).column("source"))
        .containsExactlyInAnyOrder("ann", "cy");
  }

  @Test
  void aListOfLongReleasesIsNotTooComplexToRun() {
    String list =
        IntStream.range(0, 32).mapToObj(i -> i + "-build".repeat(30)).collect(joining(" OR "));

    assertThat(
            api.get(project.path("events"), "filter", "first_release:(2.40 OR " + list + ")")
                .expect(200)
                .column("source"))
        .containsExactly("bob");
  }

  @ParameterizedTest
  @ValueSource(strings = {SENTRY_ID, "9EC79C33-EC99-42AB-8353-589FCB2E04DC"})
  void routesTakeASentryIdInAnySpelling(String id) {
    ApiClient reader = api.withNewToken("read", project);

    assertThat(reader.get("events/by-ref/" + id).column("source")).containsExactly("ann");
    assertThat(reader.get("events/" + id).expect(200).text("source")).isEqualTo("ann");
    reader.get("events/" + id + "/trace").expect(200);
    api.withNewToken("read", api.createProject()).get("events/" + id).expect(404);
  }

  @Test
  void aDescriptionFindsItsEventByAnIdWithDashes() {
    api.as(project.key())
        .post(
            "events/by-ref/9EC79C33-EC99-42AB-8353-589FCB2E04DC/user-description",
            Map.of("description", "It hung"))
        .expect(202);
    api.flush();

    assertThat(api.get(project.path("events"), "filter", "user.description:hung").column("source"))
        .containsExactly("ann");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          release:2.4.0     | 2.4.0 com.shop.app@2.4.0+77
          release:2.40*     | com.shop.app@2.40.0+78
          releaseLONG_LIST  | com.shop.app@2.40.0+78
          release:"2.4.0"   | 2.4.0
          """)
  void analyticsReadsAReleaseAlikeUnlessItIsInQuotes(String filter, String releases) {
    Map<String, Object> query =
        Map.of(
            "event",
            "$stack.log",
            "metrics",
            List.of("events"),
            "group_by",
            List.of("release"),
            "filter",
            filter.replace("LONG_LIST", longList("", " OR ", "2.40")),
            "time",
            "24h");

    List<JsonNode> found =
        api.post(project.path("analytics/query"), query)
            .expect(200)
            .json()
            .get("rows")
            .findValues("release");

    assertThat(found)
        .map(JsonNode::asText)
        .containsExactlyInAnyOrderElementsOf(Text.words(releases));
  }

  /** Only the last of these releases was sent. */
  private static String longList(String sign, String separator, String last) {
    return IntStream.range(0, 130)
        .mapToObj(patch -> sign + "2.5." + patch + separator)
        .collect(joining("", ":(", sign + last + ")"));
  }

  private void sendAsSentry(String event) {
    String path = "/api/%s/store/".formatted(project.id());
    api.as(project.key()).post(path, event).expect(200);
  }
}

package dev.stackroll.analytics.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Comparators;
import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupDefinition;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RulesDraftTest {
  private static final Instant NOW = Instant.parse("2026-06-15T12:00:00Z");
  private static final AnalyticsRules INITIAL = AnalyticsRules.initial(ZoneOffset.UTC);
  private static final DefinitionShape COUNTRY_AND_PAGE =
      new DefinitionShape(List.of("page", "country"), List.of());

  private final RulesDraft draft = new RulesDraft(INITIAL, true, NOW);
  private final RulesDraft draftOfEmptyProject = new RulesDraft(INITIAL, false, NOW);

  @Test
  void anAutomaticDefinitionTakesNeitherTheRoomNorThePlaceOfOnesOwn() {
    var shape = new DefinitionShape(List.of("browser", "country"), List.of("pageview"));
    draft.addAutomaticDefinition(shape, 1);
    for (int i = INITIAL.definitions().size() + 1; i < RulesDraft.MAX_DEFINITIONS; i++) {
      draft.addDefinition(new DefinitionShape(List.of("dimensions.d" + i), List.of()));
    }

    draft.addDefinition(shape);

    assertThat(shape.in(draft.build()).automatic()).isFalse();
    assertThat(draft.build().definitions()).hasSize(RulesDraft.MAX_DEFINITIONS + 1);
  }

  @Test
  void aDraftThatChangesNothingKeepsItsVersion() {
    draft.setZone(ZoneOffset.UTC);
    draft.addDefinition(new DefinitionShape(List.of("country"), List.of()));

    assertThat(draft.build()).isSameAs(INITIAL);
  }

  @Test
  void severalChangesMakeOneNewVersion() {
    draft.setSessionTimeout(Duration.ofMinutes(5));
    draft.addDefinition(COUNTRY_AND_PAGE);

    assertThat(draft.build().version()).isEqualTo(INITIAL.version() + 1);
  }

  @Test
  void theZoneChangesOnlyWhileThereAreNoEvents() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    draftOfEmptyProject.setZone(berlin);

    assertThat(draftOfEmptyProject.build().zone()).isEqualTo(berlin);
    assertThatThrownBy(() -> draft.setZone(berlin))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("has events");
  }

  @Test
  void aNewDefinitionClaimsNoTimeThatAnEarlierEventCouldBeDatedIn() {
    draft.addDefinition(COUNTRY_AND_PAGE);

    RollupDefinition added = COUNTRY_AND_PAGE.in(draft.build());
    assertThat(added.coverage().tracked()).isAfter(NOW.plus(Hit.MAX_AHEAD));
    assertThat(draft.definitionsToBackfill()).containsExactly(added.id());
  }

  @Test
  void aNewDefinitionOfAnEmptyProjectIsCompleteAtOnce() {
    draftOfEmptyProject.addDefinition(COUNTRY_AND_PAGE);

    assertThat(COUNTRY_AND_PAGE.in(draftOfEmptyProject.build()).coverage())
        .isEqualTo(RollupDefinition.Coverage.ALL);
    assertThat(draftOfEmptyProject.definitionsToBackfill()).isEmpty();
  }

  @Test
  void aBackfillClaimsNoTimeWhoseEventsExpiredWhileItRan() {
    draft.addDefinition(COUNTRY_AND_PAGE);
    AnalyticsRules building = draft.build();

    var tenDaysLater = new RulesDraft(building, true, NOW.plus(Duration.ofDays(10)));
    tenDaysLater.markBackfilled(COUNTRY_AND_PAGE.in(building).id(), draft.rawEventsCompleteFrom());

    // Events with a stack are kept for 90 days.
    assertThat(COUNTRY_AND_PAGE.in(tenDaysLater.build()).coverage().stacked())
        .isEqualTo("2026-03-27T00:00:00Z");
  }

  @Test
  void aDefinitionThatWasAddedForAnIndexGoesWithItsLastIndex() {
    draft.addIndex(COUNTRY_AND_PAGE, "page");
    draft.addIndex(COUNTRY_AND_PAGE, "country");
    int id = COUNTRY_AND_PAGE.in(draft.build()).id();

    draft.dropIndex(id, "page");
    assertThat(draft.build().definition(id)).isPresent();
    draft.dropIndex(id, "country");
    assertThat(draft.build().definition(id)).isEmpty();
  }

  @Test
  void aDefinitionThatWasAddedByItselfOutlivesItsIndexes() {
    draft.addIndex(COUNTRY_AND_PAGE, "page");
    draft.addDefinition(COUNTRY_AND_PAGE);
    int id = COUNTRY_AND_PAGE.in(draft.build()).id();

    draft.dropIndex(id, "page");
    assertThat(draft.build().definition(id)).isPresent();
  }

  @Test
  void aDefinitionThatIsDroppedAndAddedAgainGetsANewId() {
    var country = new DefinitionShape(List.of("country"), List.of());
    int oldId = country.in(INITIAL).id();
    draft.dropDefinition(oldId);
    draft.addDefinition(country);

    assertThat(draft.droppedDefinitions()).containsExactly(oldId);
    assertThat(draft.definitionsToBackfill()).containsExactly(INITIAL.nextDefinitionId());
  }

  @Test
  void aProjectHasALimitedNumberOfDefinitions() {
    for (int count = INITIAL.definitions().size(); count < RulesDraft.MAX_DEFINITIONS; count++) {
      draft.addDefinition(new DefinitionShape(List.of("dimensions.d" + count), List.of()));
    }

    assertThatThrownBy(() -> draft.addDefinition(COUNTRY_AND_PAGE))
        .hasMessageContaining("Drop one first");
  }

  @Test
  void aLongerRetentionDoesNotClaimWhatTheOldOneLetGo() {
    draft.setRetention(RetainedData.STACKED_EVENTS, null);
    draft.setRetention(RetainedData.HOUR_ROWS, 30);

    assertThat(draft.build().retention().stacked().completeFrom(NOW))
        .isEqualTo("2026-03-17T00:00:00Z");
    assertThat(draft.lengthenedKinds()).containsExactly(RetainedData.STACKED_EVENTS);
  }

  @Test
  void aLongerRetentionOfAnEmptyProjectClaimsAllTime() {
    draftOfEmptyProject.setRetention(RetainedData.STACKED_EVENTS, null);

    assertThat(draftOfEmptyProject.build().retention().stacked())
        .isEqualTo(Retention.KeepRule.FOR_EVER);
    assertThat(draftOfEmptyProject.lengthenedKinds()).isEmpty();
  }

  /**
   * The oracle sweeps just before each change, and remembers the latest time that it has removed.
   */
  @ParameterizedTest
  @EnumSource(RetainedData.class)
  void noHistoryOfChangesClaimsATimeThatASweepHasEmptied(RetainedData kind) {
    for (int seed = 0; seed < 200; seed++) {
      var random = new SplittableRandom(seed);
      AnalyticsRules rules = INITIAL;
      Instant now = NOW;
      Instant removedBefore = TimeRange.EARLIEST;
      for (int change = 0; change < 10; change++) {
        now = now.plus(Duration.ofHours(random.nextInt(1, 500)));
        Integer oldDays = kind.in(rules.retention()).days();
        if (oldDays != null) {
          Instant swept =
              oldDays == 0 ? now : now.truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(oldDays));
          removedBefore = Comparators.max(removedBefore, swept);
        }

        var next = new RulesDraft(rules, true, now);
        int days = random.nextInt(-5, 30);
        next.setRetention(kind, days < -2 ? null : Integer.valueOf(Math.max(0, days)));
        rules = next.build();

        assertThat(
                kind.completeFrom(rules.retention(), now, ZoneOffset.UTC).orElse(TimeRange.LATEST))
            .as("change %d of seed %d", change, seed)
            .isAfterOrEqualTo(removedBefore);
      }
    }
  }
}

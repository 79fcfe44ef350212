package dev.stackroll.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.stackroll.client.FailureCode;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Other programs hold these names and numbers, so none may ever change. */
class PublicNamesTest {
  private static final String PROMISE =
      "Removing or changing one breaks a promise to users. Add a new one to this list.";

  @Test
  void theAddressesArePinned() {
    assertThat(Maps.transformValues(BusOperation.BY_ADDRESS, BusOperation::name))
        .as(PROMISE)
        .isEqualTo(
            Map.of(
                "stackroll.v1.events.submit",
                "SUBMIT",
                "stackroll.v1.events.track",
                "TRACK",
                "stackroll.v1.flush",
                "FLUSH",
                "stackroll.v1.stacks.rank",
                "RANK_STACKS",
                "stackroll.v1.stacks.stats",
                "STACK_STATS",
                "stackroll.v1.analytics.query",
                "QUERY",
                "stackroll.v1.projects.list",
                "LIST_PROJECTS",
                "stackroll.v1.projects.create",
                "CREATE_PROJECT",
                "stackroll.v1.projects.ensure",
                "ENSURE_PROJECT"));
    assertThat(PublicNotice.ADDRESSES)
        .as(PROMISE)
        .containsExactly(
            "stackroll.v1.stacks.created",
            "stackroll.v1.stacks.regressed",
            "stackroll.v1.stacks.changed",
            "stackroll.v1.flushed");
  }

  @Test
  void theFailureCodesArePinned() {
    assertThat(Stream.of(FailureCode.values()).map(code -> code.number() + " " + code.key()))
        .as(PROMISE)
        .containsExactly(
            "40000 invalid_request",
            "40001 invalid_body",
            "40002 invalid_filter",
            "40003 invalid_time",
            "40004 malformed_cursor",
            "40005 conflicting_cursors",
            "40006 mismatched_cursor",
            "40100 unauthenticated",
            "40300 forbidden",
            "40400 not_found",
            "40800 upload_timeout",
            "40900 conflict",
            "41300 too_large",
            "41500 unsupported_media_type",
            "42200 unprocessable",
            "42900 overloaded",
            "42901 rate_limited",
            "50000 internal_error",
            "50300 storage_failure",
            "50301 misconfigured");
  }

  @Test
  void everyProblemHasItsOwnCode() {
    for (Problem.Code code : Problem.Code.values()) {
      assertThat(CodedFailure.of(new Problem(code, "Why.")).message())
          .isEqualTo(Text.lower(code.name()) + ": Why.");
    }
  }

  @Test
  void aBugKeepsItsDetailsToTheLog() {
    CodedFailure failure = CodedFailure.of(new IllegalStateException("a password"));

    assertThat(failure.code()).isEqualTo(FailureCode.INTERNAL_ERROR);
    assertThat(failure.message()).doesNotContain("password");
  }
}

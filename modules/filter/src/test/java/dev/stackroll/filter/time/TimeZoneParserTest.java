package dev.stackroll.filter.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeZoneParserTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          europe/BERLIN, ,          Europe/Berlin
          utc,           '',        UTC
          Etc/GMT 5,     ,          Etc/GMT+5
          ,              -300m,     -05:00
          ,              2h,        +02:00
          ,              ' 2h',     +02:00
          ,              3600000ms, +01:00
          ,              +02:00,    +02:00
          ,              ' 05:45',  +05:45
          ,              -03:30,    -03:30
          ,              0,         Z
          ,              0d,        Z
          """)
  void aNameOrAnOffsetGivesAZone(String timeZone, String offset, ZoneId zone) {
    assertThat(TimeZoneParser.parse(timeZone, offset)).contains(zone);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          Mars/Olympus, ,                      is unknown
          UTC,          2h,                    only one
          ,             120,                   cannot be read
          ,             two hours,             cannot be read
          ,             19h,                   out of range
          ,             1M,                    out of range
          ,             +02:60,                out of range
          ,             1500ms,                whole seconds
          ,             9223372036854775807y,  out of range
          ,             99999999999999999999m, out of range
          """)
  void anythingElseIsRefused(String timeZone, String offset, String message) {
    assertThatThrownBy(() -> TimeZoneParser.parse(timeZone, offset))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> assertThat(problem.code()).isEqualTo(Problem.Code.INVALID_TIME));
  }

  @Test
  void withNeitherTheCallerChooses() {
    assertThat(TimeZoneParser.parse(null, " ")).isEmpty();
  }
}

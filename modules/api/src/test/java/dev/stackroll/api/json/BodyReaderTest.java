package dev.stackroll.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.api.Refusal;
import dev.stackroll.model.schema.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodyReaderTest {
  enum Colour {
    RED,
    DARK_BLUE
  }

  record Paint(
      @Property(max = 5) String name,
      @Property(byDefault = "red") Colour colour,
      @Property(min = 1, max = 9) @Nullable Integer coatCount,
      @Nullable Boolean glossy,
      @Property(optional = true) @NumericId List<Long> rooms,
      @Property(readOnly = true) @Nullable String id) {}

  @Test
  void textIsStrippedAndWhatIsLeftOutTakesItsDefault() {
    assertThat(read("{'name': ' oak ', 'colour': ' ', 'glossy': null}"))
        .isEqualTo(new Paint("oak", Colour.RED, null, null, List.of(), null));
  }

  @Test
  void aRecordIsWrittenAsItIsRead() {
    String json = "{'name':'oak','colour':'dark_blue','coat_count':2,'rooms':['7']}";

    assertThat(ApiJson.text(read(json))).isEqualTo(json.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                               | name       | 1 to 5 characters
          {'name': 'walnut'}               | name       | 1 to 5 characters
          {'name': 5}                      | name       | text
          {'name': 'a', 'colour': 'RED'}   | colour     | one of red, dark_blue
          {'name': 'a', 'coat_count': '2'} | coat_count | from 1 to 9
          {'name': 'a', 'coat_count': 2.5} | coat_count | from 1 to 9
          {'name': 'a', 'coat_count': 10}  | coat_count | from 1 to 9
          {'name': 'a', 'glossy': 'true'}  | glossy     | true or false
          {'name': 'a', 'rooms': '7'}      | rooms      | a list of ids
          {'name': 'a', 'coats': 2}        | coats      | Send only: name, colour, coat_count
          {'name': 'a', 'id': '1'}         | id         | is unknown
          """)
  void aRefusalNamesItsFieldAndWhatToSend(String json, String field, String mend) {
    assertThatThrownBy(() -> read(json))
        .hasMessageContaining(mend)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.field()).isEqualTo(field));
  }

  @Test
  void aPartialEditKeepsWhatItLeavesOutAndRefusesAStaleExpectation() {
    Paint stored = read("{'name': 'oak', 'coat_count': 2}");

    assertThat(edit("{'name': 'ash', 'expected': {'name': 'oak'}}").appliedTo(stored).read())
        .isEqualTo(read("{'name': 'ash', 'coat_count': 2}"));
    assertThatThrownBy(() -> edit("{'name': 'ash', 'expected': {'name': 'elm'}}").appliedTo(stored))
        .hasMessageContaining("name has changed");
  }

  private static Paint read(String json) {
    return BodyReader.read(bytes(json), Paint.class);
  }

  private static PartialEdit<Paint> edit(String json) {
    return new PartialEdit<>(bytes(json), Paint.class);
  }

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }
}

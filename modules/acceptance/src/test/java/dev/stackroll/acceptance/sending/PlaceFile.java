package dev.stackroll.acceptance.sending;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * Writes the smallest MMDB file: one node, which puts every address below 128.0.0.0 in one place.
 */
final class PlaceFile {
  private static final int MAP = 7 << 5;
  private static final int TEXT = 2 << 5;
  private static final int UINT16 = 5 << 5;
  private static final int UINT32 = 6 << 5;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private PlaceFile() {}

  static byte[] of(String country, String city) {
    var file = new PlaceFile();
    // The left record points at the start of the data, and the right one at nothing.
    file.bytes(0, 0, 1 + 16, 0, 0, 1).bytes(new int[16]);
    file.bytes(MAP | 2)
        .text("country")
        .bytes(MAP | 1)
        .text("iso_code")
        .text(country)
        .text("city")
        .bytes(MAP | 1)
        .text("names")
        .bytes(MAP | 1)
        .text("en")
        .text(city);
    file.bytes(0xAB, 0xCD, 0xEF).bytes("MaxMind.com".chars().toArray()).bytes(MAP | 9);
    file.text("node_count")
        .bytes(UINT32 | 1, 1)
        .text("record_size")
        .bytes(UINT16 | 1, 24)
        .text("ip_version")
        .bytes(UINT16 | 1, 4);
    file.text("binary_format_major_version")
        .bytes(UINT16 | 1, 2)
        .text("binary_format_minor_version")
        .bytes(UINT16);
    file.text("database_type")
        .text("City")
        .text("description")
        .bytes(MAP)
        .text("languages")
        .bytes(0, 4)
        .text("build_epoch")
        .bytes(1, 2, 1);
    return file.out.toByteArray();
  }

  private PlaceFile bytes(int... bytes) {
    Arrays.stream(bytes).forEach(out::write);
    return this;
  }

  private PlaceFile text(String ascii) {
    return bytes(TEXT | ascii.length()).bytes(ascii.chars().toArray());
  }
}

package dev.stackroll.protocol.sentry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteStreams;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks an envelope's items as they are inflated. It counts bytes, since a payload may be binary.
 */
final class Envelope {
  /** Of the envelope's header, and of each item's. */
  private static final int MAX_HEADER_BYTES = 64 * 1024;

  /** Blank lines are read byte by byte, which is too slow for a whole envelope of them. */
  private static final int MAX_BLANK_LINES = 1_000;

  private static final long TO_LINE_END = -1;

  /** Its payload can be read until the next item is asked for. */
  record Item(String type, InputStream payload) {}

  private final InputStream in;
  private final JsonNode header;
  private @Nullable Payload open;

  Envelope(InputStream bytes) throws IOException {
    in = new BufferedInputStream(withoutReadingAhead(bytes));
    header = object(line(), "The envelope's first line");
  }

  /** A buffer that reads on while more is available would let later damage fail a whole item. */
  private static InputStream withoutReadingAhead(InputStream bytes) {
    return new FilterInputStream(bytes) {
      @Override
      public int available() {
        return 0;
      }
    };
  }

  JsonNode header() {
    return header;
  }

  /** Null after the last. Blank lines between items are stepped over. */
  @Nullable Item next() throws IOException {
    if (open != null) {
      open.finish();
    }
    if (!skipBlankLines()) {
      return null;
    }
    JsonNode item = object(line(), "An item's header");
    JsonNode length = item.path("length");
    if (item.hasNonNull("length")
        && (!length.isIntegralNumber() || !length.canConvertToLong() || length.longValue() < 0)) {
      throw malformed("An item's length is not a number of bytes");
    }
    open = new Payload(length.asLong(TO_LINE_END));
    return new Item(item.path("type").asText(), open);
  }

  private boolean skipBlankLines() throws IOException {
    for (int blanks = 0; blanks <= MAX_BLANK_LINES; blanks++) {
      in.mark(1);
      int next = in.read();
      if (next != '\n') {
        in.reset();
        return next >= 0;
      }
    }
    throw malformed("More than %d lines in a row are blank".formatted(MAX_BLANK_LINES));
  }

  private byte[] line() throws IOException {
    byte[] line = new Payload(TO_LINE_END).readNBytes(MAX_HEADER_BYTES + 1);
    if (line.length > MAX_HEADER_BYTES) {
      throw malformed("A header is longer than the limit of %d bytes".formatted(MAX_HEADER_BYTES));
    }
    return line;
  }

  private static JsonNode object(byte[] line, String what) {
    try {
      JsonNode json = Json.MAPPER.readTree(new String(line, UTF_8));
      if (json.isObject()) {
        return json;
      }
    } catch (JsonProcessingException notJson) {
      // The message below covers it.
    }
    throw malformed(what + " is not a JSON object");
  }

  private static Problem malformed(String fault) {
    return new Problem(
        Problem.Code.INVALID_BODY, fault + ". Send the envelope as the SDK wrote it.");
  }

  private final class Payload extends InputStream {
    private final boolean counted;
    private long left;

    Payload(long length) {
      counted = length != TO_LINE_END;
      left = counted ? length : Long.MAX_VALUE;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (length == 0 || left == 0) {
        return length == 0 ? 0 : -1;
      }
      in.mark(length);
      int count = in.read(into, offset, (int) Math.min(length, left));
      if (count < 0 && counted) {
        throw malformed("The body ends before an item's length");
      }
      left = count < 0 ? 0 : left - count;
      for (int i = 0; !counted && i < count; i++) {
        if (into[offset + i] == '\n') {
          in.reset();
          in.skipNBytes(i + 1L);
          left = 0;
          return i == 0 ? -1 : i;
        }
      }
      return count;
    }

    void finish() throws IOException {
      ByteStreams.exhaust(this);
      int next = counted ? in.read() : -1;
      if (next >= 0 && next != '\n') {
        throw malformed("An item goes on past its length");
      }
    }
  }
}

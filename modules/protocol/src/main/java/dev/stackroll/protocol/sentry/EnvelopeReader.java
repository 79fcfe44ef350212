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

/** Reads an envelope's items as a stream. It works on bytes, because a payload may be binary. */
final class EnvelopeReader {
  /** This limits the envelope's header, and the header of each item. */
  private static final int MAX_HEADER_BYTES = 64 * 1024;

  /** Blank lines are read byte by byte, which is too slow for a whole envelope of them. */
  private static final int MAX_BLANK_LINES = 1_000;

  private static final long TO_LINE_END = -1;

  /** The payload can be read only until the next item is asked for. */
  record Item(String type, InputStream payload) {}

  private final InputStream in;
  private final JsonNode header;
  private @Nullable Payload currentPayload;

  EnvelopeReader(InputStream bytes) throws IOException {
    in = new BufferedInputStream(withoutReadingAhead(bytes));
    header = parseHeader(readHeaderLine(), "The envelope's first line");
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

  /** Returns null after the last item. */
  @Nullable Item nextItem() throws IOException {
    if (currentPayload != null) {
      currentPayload.skipRest();
    }
    if (!skipBlankLines()) {
      return null;
    }
    JsonNode item = parseHeader(readHeaderLine(), "An item's header");
    JsonNode length = item.path("length");
    if (item.hasNonNull("length")
        && (!length.isIntegralNumber() || !length.canConvertToLong() || length.longValue() < 0)) {
      throw malformed("An item's length is not a number of bytes");
    }
    currentPayload = new Payload(length.asLong(TO_LINE_END));
    return new Item(item.path("type").asText(), currentPayload);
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

  private byte[] readHeaderLine() throws IOException {
    byte[] line = new Payload(TO_LINE_END).readNBytes(MAX_HEADER_BYTES + 1);
    if (line.length > MAX_HEADER_BYTES) {
      throw malformed("A header is longer than the limit of %d bytes".formatted(MAX_HEADER_BYTES));
    }
    return line;
  }

  private static JsonNode parseHeader(byte[] line, String what) {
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
    return Problem.invalidBody(fault + ". Send the envelope as the SDK wrote it.");
  }

  private final class Payload extends InputStream {
    private final boolean hasLength;
    private long bytesLeft;

    Payload(long length) {
      hasLength = length != TO_LINE_END;
      bytesLeft = hasLength ? length : Long.MAX_VALUE;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (length == 0 || bytesLeft == 0) {
        return length == 0 ? 0 : -1;
      }
      in.mark(length);
      int count = in.read(into, offset, (int) Math.min(length, bytesLeft));
      if (count < 0 && hasLength) {
        throw malformed("The body ends before an item's length");
      }
      bytesLeft = count < 0 ? 0 : bytesLeft - count;
      for (int i = 0; !hasLength && i < count; i++) {
        if (into[offset + i] == '\n') {
          in.reset();
          in.skipNBytes(i + 1L);
          bytesLeft = 0;
          return i == 0 ? -1 : i;
        }
      }
      return count;
    }

    void skipRest() throws IOException {
      ByteStreams.exhaust(this);
      int next = hasLength ? in.read() : -1;
      if (next >= 0 && next != '\n') {
        throw malformed("An item goes on past its length");
      }
    }
  }
}

package dev.stackroll.protocol.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.base.Strings;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses a post's bytes as they are read, so that they are never held whole. */
public final class PostBody {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  /** This is 8 MiB, which is all that RFC 9659 lets a sender ask a decoder to hold. */
  private static final int MAX_ZSTD_WINDOW_LOG = 23;

  private final byte[] sent;
  private final Charset charset;
  private final String encoding;
  private final long maxBytes;

  public PostBody(Submission submission, long maxBytes) {
    this(submission.body(), submission.contentEncoding(), submission.charset(), maxBytes);
  }

  private PostBody(byte[] sent, @Nullable String encoding, Charset charset, long maxBytes) {
    this.sent = sent;
    this.encoding = Text.lower(Strings.nullToEmpty(encoding).strip());
    this.charset = charset;
    this.maxBytes = maxBytes;
  }

  /** Gives a file whole. It may be gzipped itself, whatever the encoding of its request is. */
  public static byte[] unpackFile(byte[] sent, @Nullable String encoding, int maxBytes) {
    byte[] file = encoding == null ? sent : inflate(sent, encoding, maxBytes);
    boolean isGzip = file.length >= 2 && file[0] == 0x1F && file[1] == (byte) 0x8B;
    return isGzip ? inflate(file, "gzip", maxBytes) : file;
  }

  private static byte[] inflate(byte[] sent, String encoding, int maxBytes) {
    var body = new PostBody(sent, encoding, UTF_8, maxBytes);
    try (InputStream bytes = body.openBytes()) {
      return bytes.readAllBytes();
    } catch (IOException e) {
      throw body.damagedProblem(e);
    }
  }

  /** The first character that is not blank decides, whatever the content type said. */
  boolean isJson() throws IOException {
    if (sent.length > 0) {
      try (Reader text = openText()) {
        char[] chunk = new char[256];
        for (int length; (length = text.read(chunk)) >= 0; ) {
          for (int i = 0; i < length; i++) {
            if (!Character.isWhitespace(chunk[i])) {
              requireText(chunk[i]);
              return chunk[i] == '{' || chunk[i] == '[';
            }
          }
        }
      }
    }
    throw Problem.invalidBody(
        "The body is empty. Send a JSON object, an array of them, JSON Lines or lines of text");
  }

  /** Undeclared gzip or UTF-16 starts like this, and would be stored as log lines of noise. */
  private void requireText(char first) {
    if (first == Text.REPLACEMENT || first == 0) {
      throw Problem.at(
          Problem.Code.INVALID_BODY,
          0,
          ("The body does not start as %s text. If it is compressed, send Content-Encoding; if it"
                  + " has another charset, such as UTF-16, name that in Content-Type")
              .formatted(charset.name()));
    }
  }

  /** Reading past the size limit throws a {@link Problem}. */
  public InputStream openBytes() throws IOException {
    return limitSize(openDecompressor());
  }

  /** Applies the same limit to a part of the body, or to bytes compressed again inside it. */
  public InputStream limitSize(InputStream unpacked) {
    return new SizeLimitedStream(unpacked);
  }

  public Reader openText() throws IOException {
    var text = new PushbackReader(new InputStreamReader(openBytes(), charset));
    try {
      int first = text.read();
      if (first >= 0 && first != BYTE_ORDER_MARK) {
        text.unread(first);
      }
      return text;
    } catch (IOException | Problem e) {
      text.close();
      throw e;
    }
  }

  /** The bytes are in memory, so an {@link IOException} can only come from decompressing. */
  public Problem damagedProblem(IOException cause) {
    return Problem.invalidBody(
        "The body is damaged, cut short or not %s data. Send it whole, with the right Content-Encoding"
            .formatted(encoding),
        cause);
  }

  private InputStream openDecompressor() throws IOException {
    InputStream packed = new ByteArrayInputStream(sent);
    return switch (encoding) {
      case "", "identity" -> packed;
      case "gzip", "x-gzip" -> new GZIPInputStream(packed);
      // The standard asks for a zlib header, but .NET's DeflateStream writes none.
      case "deflate" ->
          new InflaterInputStream(packed, new Inflater(!hasZlibHeader(sent))) {
            @Override
            public void close() {
              inf.end();
            }
          };
      case "br" -> new BrotliInputStream(packed);
      case "zstd" -> new ZstdInputStreamNoFinalizer(packed).setLongMax(MAX_ZSTD_WINDOW_LOG);
      default ->
          throw new Problem(
              Problem.Code.UNSUPPORTED_MEDIA_TYPE,
              "The Content-Encoding %s is not supported. Use gzip, deflate, br, zstd or none"
                  .formatted(Text.quoted(encoding)));
    };
  }

  /** RFC 1950 asks for method 8, a window of at most 32 KiB, and two bytes that divide by 31. */
  private static boolean hasZlibHeader(byte[] bytes) {
    return bytes.length >= 2
        && (bytes[0] & 0x8F) == 8
        && (((bytes[0] & 0xFF) << 8) | (bytes[1] & 0xFF)) % 31 == 0;
  }

  /** Only block reads are counted, because a decoder makes no others. */
  private final class SizeLimitedStream extends FilterInputStream {
    private long total;

    SizeLimitedStream(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      total += Math.max(count, 0);
      if (total > maxBytes) {
        throw new Problem(
            Problem.Code.TOO_LARGE,
            "Uncompressed, the body is over the limit of %d bytes. Send less at a time"
                .formatted(maxBytes));
      }
      return count;
    }
  }
}

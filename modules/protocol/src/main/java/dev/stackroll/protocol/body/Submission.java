package dev.stackroll.protocol.body;

import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * One post of events, before it is parsed.
 *
 * @param body the bytes as sent, which are not copied
 * @param zone the project's time zone, for dates with no offset
 * @param senderAgent how the sending program names itself, such as {@code exceptionless-js/3.2.1}
 * @param userAgent the User-Agent header, which in a browser names the browser
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, read once and never compared.
public record Submission(
    byte[] body,
    @Nullable String contentEncoding,
    Charset charset,
    Instant arrival,
    ZoneId zone,
    @Nullable String senderAddress,
    @Nullable String senderAgent,
    @Nullable String userAgent) {
  /** This is for a sender whose only name is its User-Agent. */
  public Submission(
      byte[] body,
      @Nullable String contentEncoding,
      Charset charset,
      Instant arrival,
      ZoneId zone,
      @Nullable String senderAddress,
      @Nullable String userAgent) {
    this(body, contentEncoding, charset, arrival, zone, senderAddress, userAgent, userAgent);
  }
}

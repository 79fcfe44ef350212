package dev.stackroll.protocol;

import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * One post of events.
 *
 * @param body as sent, and not copied
 * @param zone the project's, for dates with no offset
 * @param senderAgent how the sending program names itself, such as {@code exceptionless-js/3.2.1}
 * @param userAgent the header, which in a browser names the browser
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
  /** From a sender whose only name is its User-Agent. */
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

package dev.stackroll.bridge;

import dev.stackroll.api.Refusal;
import dev.stackroll.client.FailureCode;
import dev.stackroll.model.Text;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A failure as the bus reports it, with a number and a message. */
record CodedFailure(FailureCode code, String reason) {
  private static final Logger LOG = LoggerFactory.getLogger(CodedFailure.class);

  static CodedFailure of(Throwable failure) {
    Optional<String> key = Refusal.codeOf(failure);
    if (key.isEmpty()) {
      LOG.error("A message on the event bus failed", failure);
      return new CodedFailure(
          FailureCode.INTERNAL_ERROR, "Stackroll met a bug. Its log holds the details.");
    }
    return new CodedFailure(
        FailureCode.valueOf(key.get().toUpperCase(Locale.ROOT)),
        Text.storable(String.valueOf(failure.getMessage())));
  }

  String message() {
    return code.key() + ": " + reason;
  }
}

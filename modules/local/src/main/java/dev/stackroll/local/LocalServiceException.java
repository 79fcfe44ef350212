package dev.stackroll.local;

/** A private server could not be started or stopped. The message is written for the operator. */
public final class LocalServiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LocalServiceException(String message) {
    super(message);
  }

  LocalServiceException(String message, Throwable cause) {
    super(message, cause);
  }
}

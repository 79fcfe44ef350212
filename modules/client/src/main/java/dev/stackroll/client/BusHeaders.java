package dev.stackroll.client;

/** The headers of a message. They carry what HTTP has in its path and headers. */
public final class BusHeaders {
  public static final String PROJECT_ID = "project_id";
  public static final String IDEMPOTENCY_KEY = "idempotency_key";

  /** Only the TCP bridge reads this header. */
  public static final String TOKEN = "token";

  private BusHeaders() {}
}

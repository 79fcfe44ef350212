package dev.stackroll.http.auth;

import dev.stackroll.api.operation.Operation;
import dev.stackroll.http.core.HttpCall;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Marks a class of routes whose clients keep their key in a place of their own. */
public interface ForeignProtocol {
  /** The call is still anonymous. Reading its body here does not keep the operation from it. */
  Future<String> findKey(Operation operation, HttpCall call);

  /** Names the header, if any, in which the clients look for the cause of a refusal. */
  default @Nullable String reasonHeader() {
    return null;
  }
}

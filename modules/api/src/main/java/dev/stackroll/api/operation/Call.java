package dev.stackroll.api.operation;

import com.google.common.primitives.Longs;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.json.QueryParameters;
import io.vertx.core.Future;
import java.util.Optional;

/** A request that has passed its route's access rule, as an operation sees it. */
public interface Call {
  Caller caller();

  QueryParameters parameters();

  String pathParameter(String name);

  Future<byte[]> body(int maxBytes);

  /** Gives the body decompressed. The limit holds both before and after that. */
  Future<byte[]> file(int maxBytes);

  String senderAddress();

  /** Tells whether the sender's address rests on a header that the sender could have written. */
  boolean senderMayBeForged();

  /** Gives the URL at which callers reach this server, with no slash at its end. */
  String baseUrl();

  /** Gives a ticket for analytics queries, which then stop if the caller leaves. */
  String ticket();

  /** Only a route that names a project, or that takes a project's key, may ask for this. */
  default long projectId() {
    return caller().onlyProject().orElseThrow();
  }

  /** An id that is not a number is answered as one that names no thing of this kind. */
  default long numericId(String name, String kind) {
    String text = pathParameter(name);
    return Optional.ofNullable(Longs.tryParse(text)).orElseThrow(() -> NotFound.of(kind, text));
  }
}

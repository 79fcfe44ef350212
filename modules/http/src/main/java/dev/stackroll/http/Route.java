package dev.stackroll.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One operation of the API.
 *
 * @param path with {@code :name} for a parameter; {@code :project} narrows the call to a project
 * @param keyFinder for a protocol that keeps its key in a place of its own
 * @param reasonHeader where the route's clients look for the cause of a refusal
 */
record Route(
    HttpMethod method,
    String path,
    Need need,
    Function<Call, Future<Reply>> action,
    @Nullable Function<Call, Future<String>> keyFinder,
    @Nullable String reasonHeader,
    ParameterNames parameters) {
  static final String API = "/api/v2";
  static final String PROJECT_API = API + "/projects/:project";

  /** The credential that a route asks for. */
  enum Need {
    NOTHING,
    /** A project's key, or a token that may manage. */
    SUBMIT,
    /** The same, but not the public key. */
    SUBMIT_AS_SERVER,
    /** As {@link #SUBMIT}, for a client that only fetches its settings. No rate limit applies. */
    CONFIGURE_CLIENT,
    /** A cookie, if there is a good one. Anybody else is let in as anonymous. */
    ACCOUNT_IF_ANY,
    /** A cookie. */
    ACCOUNT,
    READ,
    /** A member of the project, or a token that may manage it. */
    CONTRIBUTE,
    MANAGE,
    /**
     * An admin of the project, or of the server. No manage token: it could then outlive its
     * revocation.
     */
    GRANT,
    ADMIN;

    /** Whether a project's key will do. Such a route is open to pages on other origins. */
    boolean submits() {
      return this == SUBMIT || this == SUBMIT_AS_SERVER || this == CONFIGURE_CLIENT;
    }
  }

  Route(HttpMethod method, String path, Need need, Function<Call, Future<Reply>> action) {
    this(method, path, need, action, null, null, ParameterNames.NONE);
  }

  Route taking(ParameterNames names) {
    return new Route(method, path, need, action, keyFinder, reasonHeader, names);
  }

  Route taking(String... names) {
    return taking(ParameterNames.of(names));
  }

  /** SDKs, probes and script tags add parameters of their own, which must cost no event. */
  boolean takesAnyParameter() {
    return need.submits() || need == Need.NOTHING;
  }

  /**
   * The finder gets a call with an anonymous caller. It may read the body, and so may the action.
   */
  Route withKeyFrom(Function<Call, Future<String>> finder) {
    return new Route(method, path, need, action, finder, reasonHeader, parameters);
  }

  Route withReasonIn(String header) {
    return new Route(method, path, need, action, keyFinder, header, parameters);
  }

  static Route get(String path, Need need, Function<Call, Future<Reply>> action) {
    return new Route(HttpMethod.GET, path, need, action);
  }

  static Route post(String path, Need need, Function<Call, Future<Reply>> action) {
    return new Route(HttpMethod.POST, path, need, action);
  }

  static Route put(String path, Need need, Function<Call, Future<Reply>> action) {
    return new Route(HttpMethod.PUT, path, need, action);
  }

  static Route patch(String path, Need need, Function<Call, Future<Reply>> action) {
    return new Route(HttpMethod.PATCH, path, need, action);
  }

  static Route delete(String path, Need need, Function<Call, Future<Reply>> action) {
    return new Route(HttpMethod.DELETE, path, need, action);
  }
}

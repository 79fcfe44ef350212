package dev.stackroll.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.function.Function;

/**
 * One operation of the API.
 *
 * @param path with {@code :name} for a parameter; {@code :project} narrows the call to a project
 */
record Route(HttpMethod method, String path, Need need, Function<Call, Future<Reply>> action) {
  static final String API = "/api/v2";
  static final String PROJECT_API = API + "/projects/:project";

  /** The credential that a route asks for. */
  enum Need {
    NOTHING,
    /** A project's key, or a token that may manage. */
    SUBMIT,
    /** The same, but not the public key. */
    SUBMIT_AS_SERVER,
    READ,
    MANAGE,
    ADMIN;

    boolean submits() {
      return this == SUBMIT || this == SUBMIT_AS_SERVER;
    }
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

  static Route delete(String path, Need need, Function<Call, Future<Reply>> action) {
    return new Route(HttpMethod.DELETE, path, need, action);
  }
}

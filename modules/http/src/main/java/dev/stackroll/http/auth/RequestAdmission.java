package dev.stackroll.http.auth;

import dev.stackroll.api.access.AccessControl;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.access.Credential;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.access.SubmissionGate;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.http.core.HttpCall;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the credential in a request, and holds it to the access rule of the request's route. */
public record RequestAdmission(AccessControl access, SubmissionGate gate) {
  private static final Pattern PATH_OF_URL = Pattern.compile("(?<![:/])/.*");

  /** Gives the call with its caller, or fails with the reason for refusing it. */
  public Future<HttpCall> admit(
      Operation operation, HttpCall call, @Nullable ForeignProtocol protocol) {
    Need need = operation.need();
    Future<Optional<Credential>> credential =
        protocol == null
            ? Future.succeededFuture(credentialOf(need, call))
            : protocol.findKey(operation, call).map(key -> Optional.of(Credential.keyOrToken(key)));
    return credential.compose(found -> identify(need, call, found)).map(call::admittedAs);
  }

  /** A key or token wins over a cookie, and no cookie counts where other origins are answered. */
  public static Optional<Credential> credentialOf(Need need, HttpCall call) {
    if (need == Need.NOTHING) {
      return Optional.empty();
    }
    Optional<String> key = SentKeys.of(call.request(), call.parameters());
    return key.isPresent() || need.submits()
        ? key.map(Credential::keyOrToken)
        : new BrowserCookie(call).secret().map(Credential::cookie);
  }

  private Future<Caller> identify(Need need, HttpCall call, Optional<Credential> credential) {
    return access
        .admit(need, credential, call.context().pathParam("project"))
        .compose(
            caller -> {
              if (caller.signIn() != null) {
                new BrowserCookie(call).requireCsrfToken(credential.orElseThrow().secret());
              }
              return need.submits() && caller.role() == null
                  ? gate.admit(
                      need, caller, credential.orElseThrow().secret(), originOf(call.request()))
                  : Future.succeededFuture(caller);
            });
  }

  /** A request for an image names no origin, but only the page that made it. */
  private static @Nullable String originOf(HttpServerRequest request) {
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    String referrer = request.getHeader(HttpHeaders.REFERER);
    return origin != null || referrer == null
        ? origin
        : PATH_OF_URL.matcher(referrer).replaceFirst("");
  }
}

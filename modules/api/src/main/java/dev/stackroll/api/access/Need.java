package dev.stackroll.api.access;

/** The access rule of an operation. */
public enum Need {
  NOTHING,
  /** The caller needs a project's key, or a token that may manage the project. */
  SUBMIT,
  /** This is {@link #SUBMIT} without the public key, because the caller names the visitor. */
  SUBMIT_AS_SERVER,
  /** This is {@link #SUBMIT} without the rate limit, for a client that only fetches settings. */
  CONFIGURE_CLIENT,
  /** A valid sign-in cookie is used if there is one. Anybody else is let in as anonymous. */
  ACCOUNT_IF_ANY,
  /** The caller needs a sign-in cookie. */
  ACCOUNT,
  READ,
  /** The caller is a member of the project, or has a token that may manage it. */
  CONTRIBUTE,
  MANAGE,
  /**
   * The caller is an admin of the project or of the server. A manage token will not do, since the
   * access that it granted would outlive its revocation.
   */
  GRANT,
  ADMIN;

  /** Says whether a project's key will do. Such a route is open to pages on other origins. */
  public boolean submits() {
    return this == SUBMIT || this == SUBMIT_AS_SERVER || this == CONFIGURE_CLIENT;
  }
}

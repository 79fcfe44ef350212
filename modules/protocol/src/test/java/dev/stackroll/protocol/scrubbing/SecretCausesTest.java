package dev.stackroll.protocol.scrubbing;

import static dev.stackroll.protocol.scrubbing.Scrubber.FILTERED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After a secret word and a colon, a message goes on with either a cause or the secret. */
class SecretCausesTest {
  static Stream<String> causes() {
    return """
    Failed to refresh token: invalid_grant
    Failed to refresh token: invalid_client
    Could not read secret: AccessDeniedException
    Failed to get access token: java.net.SocketTimeoutException: Read timed out
    Error verifying token: TokenExpiredError: jwt expired
    Failed to reset password: database is locked
    Validation failed: password: size must be between 8 and 64
    GET /oauth/token: ECONNRESET
    app.auth: Rate limit hit
    /auth/error?code=ACCOUNT_LOCKED
    /auth/error?code=USER_SUSPENDED
    /login?code=session_expired
    failed to get token: oauth2: cannot fetch token: 400 Bad Request
    failed to fetch oauth token: Post "https://auth.example/token": dial tcp: i/o timeout
    failed to fetch anonymous token: x509: certificate signed by unknown authority
    failed to hash password: bcrypt: password length exceeds 72 bytes
    failed to compare password: crypto/bcrypt: hashedSecret too small
    failed to update user password: pq: deadlock detected
    failed to update password: sql: no rows in result set
    failed to get secret: secrets "db" not found
    failed to get secret: rpc error: code = NotFound
    failed to load credentials: NoCredentialProviders: no valid providers in chain
    failed to refresh cached credentials: operation error STS: AssumeRole
    failed to parse private key: asn1: structure error
    unable to read private key: open /etc/tls/key.pem: no such file or directory
    failed to create API key: quota exceeded
    failed to store refresh_token: redis: connection pool timeout
    failed to decrypt secret: cipher: message authentication failed
    error getting credentials: exec: "docker-credential-desktop": executable file not found
    Error retrieving secret: ResourceNotFoundException
    Error while saving password: SequelizeConnectionError
    Could not load credentials: ENOENT: no such file or directory
    Cannot read secret: EACCES
    Couldn't fetch token: getaddrinfo EAI_AGAIN sts.example
    Unable to obtain token: temporarily_unavailable
    Failed to get token: authorization_pending
    Failed to poll token: slow_down
    Failed to verify ID token: auth/id-token-expired
    Failed to decode JWT: JWT::ExpiredSignature
    Failed to decode token: jwt.exceptions.DecodeError
    Failed to validate token: Firebase\\JWT\\SignatureInvalidException
    Failed to get session token: InvalidClientTokenId
    Failed to acquire token: AADSTS700016: Application not found
    Failed to validate token: IDX10223: Lifetime validation failed
    Failed to change password: ORA-28007: the password cannot be reused
    Failed to reset password: 503 Service Unavailable
    Failed to reset password: Network Error
    Failed to load secret: S3Exception
    jwt: ERR_JWT_EXPIRED
    auth: ETIMEDOUT
    token: TOKEN_REVOKED
    Invalid JWT: JsonWebTokenError
    POST https://api.example/v1/password: socket hang up
    POST /api/reset-password: ECONNREFUSED
    Access denied for user 'ann'@'db' (using password: YES)
    password: length must be between 8 and 64
    password: password must be longer than or equal to 8 characters
    Failed to pull acme/auth:3f2a9c1 and acme/jwt:1.2.3
    POST /v1/secrets/db-password:addVersion
    """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("causes")
  void aCauseStays(String message) {
    assertThat(Scrubber.DEFAULT.scrubText(message)).isEqualTo(message);
  }

  @Test
  void anyPlausibleSecretGoesWhateverStandsAroundIt() {
    List<String> prefixes =
        List.of(
            "",
            "Login failed, ",
            "Login failed with ",
            "Login failed for user bob ",
            "Validation failed: ",
            "Invalid ",
            "Failed to log in with ",
            "Failed to authenticate bob ",
            "Could not create user bob ",
            "Error connecting using ",
            "Failed to save, ",
            "user/");
    List<String> keys = List.of("password:", "password: ", "X-Api-Key: ", "Authorization: Basic ");
    List<String> secrets =
        List.of(
            "hunter",
            "swordfish",
            "s3cr3t",
            "SECRETVALUE",
            "ELEPHANT",
            "my_secret_value",
            "PlantedSecret",
            "TrialAndError",
            "12345");
    List<String> endings =
        List.of("", ".", " is locked", " was refused", " must be longer", " for bob", ": denied");
    for (List<String> parts : Lists.cartesianProduct(prefixes, keys, secrets, endings)) {
      String message = String.join("", parts);
      assertThat(Scrubber.DEFAULT.scrubText(message))
          .isEqualTo(message.replace(parts.get(2), FILTERED));
    }
  }

  static Stream<String> doubtful() {
    return """
    Failed to verify password: swordfish
    Failed to verify password: swordfish for user bob
    Failed to verify password: swordfish user=bob
    Failed to verify password: swordfish user: bob
    Failed to verify password: swordfish is wrong
    Failed to verify password: swordfish does not match
    Failed to set password: swordfish: too short
    Failed to set password: swordfish1 was not saved
    Failed to set password: swordfish_x was not saved
    Failed to set password:swordfish was not saved
    Failed to check X-Api-Key: swordfish
    Failed to refresh token: swordfish8Kq2
    Invalid token: swordfish_x
    /auth/callback?code=swordfish_x
    /auth/error?code=swordfish&state=xyz
    """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("doubtful")
  void whatMayBeTheSecretGoesEvenAfterAFailedAction(String message) {
    assertThat(Scrubber.DEFAULT.scrubText(message)).doesNotContain("swordfish");
  }
}

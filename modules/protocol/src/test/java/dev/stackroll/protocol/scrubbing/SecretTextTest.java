package dev.stackroll.protocol.scrubbing;

import static dev.stackroll.protocol.scrubbing.Scrubber.FILTERED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.Json;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SecretTextTest {
  /** Each § stands for a secret. */
  static Stream<String> forms() {
    return """
    password:§
    Login failed, password: §, user: ann
    Login with password: § failed
    password = §
    password := "§"
    X-Api-Key: §
    Wrong API key: §.
    Session ID: §
    Invalid token: §
    auth: § jwt: § ssn: § sessionid: §
    Authorization: Basic §
    Authorization: Token § was refused
    Proxy-Authorization: Negotiate §
    Authorization: §
    Refused Bearer §
    {'password': '§', 'user': 'ann'}
    {'password': b'§', b'token': u'§'}
    {"password":"§","n":1}
    {"cvv":§,"n":1}
    {\\"password\\":\\"§\\",\\"n\\":1}
    %{"password" => "§", "user" => "ann"}
    %{password: "§"}
    {:password=>"§", :user=>"ann"}
    {"password"=>"§"}
    {password: "§"}
    { user: 'ann', password: '§' }
    {password:§,user:ann}
    Array ( [password] => § [user] => ann )
    ["password"]=> string(9) "§"
    ['password' => '§']
    map[password:§ user:ann]
    map[password:§]
    {User:ann Password:§}
    Login { password: Some("§") }
    form['password'] = '§'
    [('Host', 'a'), ('X-Api-Key', '§')]
    [(b'authorization', b'§')]
    <wsse:Password>§</wsse:Password>
    mysql --password § --host db
    Command '['mysql', '--password', '§']' returned non-zero exit status 1.
    Cannot run [mysql, --password, §, db]
    net use /user:ann /password:§
    user/password:§
    a:2:{s:8:"password";s:10:"§";s:4:"user";s:3:"ann";}
    form-data; name="password"\\r\\n\\r\\n§\\r\\n--b
    Server=db;Pwd=§;
    postgres://ann:§@db/shop
    https://x-access-token:§@git.example/a
    https://a.example/f?sv=1&sig=§&se=2
    https://a.example/f?X-Amz-Signature=§&X-Amz-Expires=60
    https://a.example/oauth/callback?code=§
    https://a.example/?code=§&state=xyz
    https://a.example/#access_token=§&a=1
    grant_type=authorization_code&code=§
    /login?next=%2Fa%3Ftoken%3D§%26b%3D1
    user%5Btoken%5D=§&a=1
    """
        .lines();
  }

  static Stream<String> harmless() {
    return """
    Invalid token: expired
    Invalid token: tampered
    Invalid token: token contains too few segments
    Unexpected token: }
    Unexpected token: '<'
    Unexpected token: foo123
    Unexpected token } in JSON at position 4
    User authenticated
    Order 123456789012345 failed
    Order 490154203237518 failed
    Order 4111111111111112 failed
    At 1773575000250 and 1773575000250007 and 1773575000250000003
    0.4111111111111111 and a4111111111111111
    41111111-1111-1111-1111-111111111111
    author: Ann, className: Cart, author=Ann&className=Cart
    System.Web, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a
    /errors?code=404
    /auth/callback?code=404
    /cart?code=SUMMER2026
    /cart?code=SUMMER2026&state=CA
    /pay?code=INSUFFICIENT_FUNDS_FOR_ORDER
    exit code=137 sig=9
    pw = form['password']
    password = form['password']
    password = request.form.get('password')
    WHERE password = $1 AND token = ?
    ['password', 'email']
    ['psql', '--password', '--host', 'db', '--no-password', 'shop']
    KeyError: 'password'
    Invalid password: too short
    Invalid value for 'password': must have 8 characters
    com.shop.InvalidPasswordException: Wrong one
    JsonWebTokenError: jwt malformed
    auth: handshake took too long
    failed to read secret: permission denied
    Missing Authorization: header is required
    Bearer authentication is required
    Basic authentication failed
    at login (/app/auth.js:12:5) in password.rb:7 and Secret::new
    connect ECONNREFUSED auth:8080 at http://auth:8080/
    at SurveyJsonReader.read
    List<Token> tokens, usage: login <password> <host>
    tokens.map(token => token.id)
    {"password": null, "has_secret": true, "tokens_used": 12, "auth_method": "sso"}
    """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("forms")
  void onlyTheSecretGoes(String form) {
    assertThat(text(form.replace("§", "hunter2Xy"))).isEqualTo(form.replace("§", FILTERED));
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void harmlessTextStaysWhole(String text) {
    assertThat(text(text)).isEqualTo(text);
  }

  /** What stands between « and » is filtered. */
  static Stream<String> marked() {
    return """
    password: «swordfish» was refused
    password: «a&b;c'd!»
    {"password": "«a \\"b\\" c»", "n": 1}
    {'password': '«cut short»
    [password] => «two words» [user] => ann
    <QueryDict: {'password': «['a]b']», 'user': ['ann']}>
    map[Authorization:«[Basic abc]» Host:[a]]
    Cookie: «theme=dark; sid=abc» was sent
    Authorization=«Basic abc»&a=1
    Authorization: Digest «username="ann", response="6629fae4"» failed
    Authorization: AWS4-HMAC-SHA256 «Credential=A/b, SignedHeaders=host;date, Signature=fe5f»
    Authorization: «SSWS» «00QCjAl4MlV»
    Sent Basic «YW5uOmh1bnRlcjI=» twice
    Bad «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln-_x».
    s:8:"password";s:3:"«a"b»";s:3:"cvv";i:«123»;
    redis://:«p@ss»@cache:6379
    /done?code=«4/0AX4XfWh8kq3Zr7TgLm2Vb»
    Key «-----BEGIN RSA PRIVATE KEY-----\\nMIIEowIBAAKCAQEA7\\n-----END RSA PRIVATE KEY-----» is bad
    «-----BEGIN PRIVATE KEY----- MIIEowIBAAKCAQEA7bq»
    Card «4111 1111 1111 1111» 12/30
    «4111-1111-1111-1111», «5555555555554444», «2223003122003222» and «6011111111111117».
    «378282246310005» or «3782 822463 10005» or «3056 930902 5904»
    """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("marked")
  void aSecretGoesFromItsStartToItsEnd(String marked) {
    assertThat(text(marked.replaceAll("[«»]", ""))).isEqualTo(marked.replaceAll("«.*?»", FILTERED));
  }

  @Test
  void aMultipartBodyLosesOnlyItsSecretFields() {
    String part = "--b\r\nContent-Disposition: form-data; name=\"%s\"\r\n%s\r\n%s\r\n";
    String body =
        part.formatted("user", "", "ann")
            + part.formatted("password", "", "§")
            + part.formatted("user[token]", "Content-Type: text/plain\r\n", "§")
            + "--b--";
    assertThat(text(body.replace("§", "two words"))).isEqualTo(body.replace("§", FILTERED));
  }

  @Test
  void aLongRepetitiveTextIsScrubbedInOneGo() {
    for (String piece :
        List.of(
            "failed to get token: a ",
            "/a/token:",
            "auth: Aa",
            " name=\"password\"",
            "\"token\";s:1:\"",
            "'--token', ",
            "&code=not_")) {
      String scrubbed = text(piece.repeat(50_000));
      assertThat(text(scrubbed)).isEqualTo(scrubbed);
    }
  }

  @Test
  void aServletsSessionIdLeavesItsUrl() {
    assertThat(text("GET /cart;jsessionid=A1B2.node1?a=1")).isEqualTo("GET /cart?a=1");
  }

  @Test
  void noSecretSurvivesAmongOtherLines() {
    List<String> forms = forms().toList();
    List<String> harmless = harmless().toList();
    for (int seed = 0; seed < 2_000; seed++) {
      var random = new Random(seed);
      String secret = "k" + Long.toString(random.nextLong() | 1L << 62, 36).substring(1) + "7";
      String text =
          String.join("\n", pick(harmless, random), pick(forms, random), pick(forms, random));
      assertThat(text(text.replace("§", secret))).as("seed %d", seed).doesNotContain(secret);
    }
  }

  @Test
  void scrubbingTwiceChangesNothing() {
    Scrubber withPattern =
        Scrubber.SECTION.read().apply(Json.read("{\"patterns\":[\"[A-Z][a-z]{3,}\"]}"));
    List<String> pieces =
        List.of(
            ("password|token|Authorization|Cookie|code|sig|a|x1|=|:|: |=>| |\n|'|\"|\\|[|]|{|}|(|)|,|;|&|?"
                    + "|/|://|@|<|>|--|%3D|Bearer |Basic |eyJhbGciOi|.|4111|4111111111111111"
                    + "|;jsessionid=|[Filtered]|failed to get |\";s:1:\"| name=\"pwd\"\n\n")
                .split("\\|"));
    for (int seed = 0; seed < 20_000; seed++) {
      var random = new Random(seed);
      String text =
          Stream.generate(() -> pick(pieces, random))
              .limit(1 + random.nextInt(14))
              .collect(Collectors.joining());
      Scrubber scrubber = seed % 4 == 0 ? withPattern : Scrubber.DEFAULT;
      String once = scrubber.scrubText(text);
      assertThat(scrubber.scrubText(once)).as("seed %d", seed).isEqualTo(once);
    }
  }

  private static String pick(List<String> all, Random random) {
    return all.get(random.nextInt(all.size()));
  }

  private static String text(String sent) {
    return Scrubber.DEFAULT.scrubText(sent);
  }
}

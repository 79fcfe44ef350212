package dev.stackroll.protocol.secrets;

import dev.stackroll.model.Text;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows the parameters that are secret in a URL, although their names are harmless elsewhere. */
public final class UrlSecrets {
  private static final Pattern SESSION_ID =
      Pattern.compile("(?i);jsessionid=([^;?#/&,)\\s\"'<>\\\\]*+)");

  /** A {@code state} of two letters belongs to a postal address. */
  private static final Pattern CALLBACK_PARAMETER =
      Pattern.compile(
          "(?i)(?:^|[?&#;])(?:state=[^&]{3}|(?:session_state|iss|grant_type|redirect_uri)=)");

  private static final Pattern CALLBACK_PATH =
      Pattern.compile(
          "(?i)[/._-](?:callback|cb|oauth2?|oidc|openid|auth|authorize|sso|login|signin)(?![a-z])");

  /** The code of such a page says why a sign-in failed. */
  private static final Pattern ERROR_PAGE = Pattern.compile("(?i)/(?:error|failed|failure)/?\\?");

  private static final Pattern STATUS_OR_TOO_SHORT = Pattern.compile("\\d{0,5}|.{0,3}");

  /** No coupon and no name of an error is this long and has both digits and small letters. */
  private static final Pattern RANDOM = Pattern.compile("(?=\\D*+\\d)(?=[^a-z]*+[a-z])\\S{20,}+");

  private UrlSecrets() {}

  /** Removes a servlet container's id, with its name, so that one page stays one page. */
  public static String withoutSessionId(String text, Consumer<String> rememberSecret) {
    if (text.indexOf(';') < 0 || text.indexOf('=') < 0) {
      return text;
    }
    Matcher ids = SESSION_ID.matcher(text);
    return ids.replaceAll(
        id -> {
          rememberSecret.accept(id.group(1));
          return "";
        });
  }

  public static boolean isSignatureParameter(String parameter) {
    return parameter.equalsIgnoreCase("sig") || Text.lower(parameter).endsWith("signature");
  }

  /** A URL's path or its other parameters can show that it is a step of a sign-in. */
  public static boolean isOauthCallback(String url) {
    return CALLBACK_PARAMETER.matcher(url).find()
        || (CALLBACK_PATH.matcher(url).find() && !ERROR_PAGE.matcher(url).find());
  }

  /** Tells whether the value of a parameter called {@code code} is an OAuth grant. */
  public static boolean isOauthCode(String value, boolean inCallback) {
    return inCallback
        ? !STATUS_OR_TOO_SHORT.matcher(value).matches() && !ErrorNames.isErrorName(value)
        : RANDOM.matcher(value).matches();
  }
}

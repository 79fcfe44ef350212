package dev.stackroll.protocol.secrets;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells from a key's name whether its value is a secret. Thread-safe. */
public final class SecretKeys {
  /** What a key says of its value. */
  public enum Kind {
    HARMLESS,
    /** It is filtered where it stands but may be ordinary text, as with {@code password_label}. */
    SUSPECT,
    /** It is a secret or a mere label, as {@code auth} may hold a key or {@code anonymous}. */
    SECRET_OR_LABEL,
    /** It is filtered wherever it stands in the event. */
    SECRET;

    /** Whether the key names the secret itself, and not something about it. */
    public boolean namesSecret() {
      return this == SECRET || this == SECRET_OR_LABEL;
    }

    /** Whether the copies of this value are to be filtered too. */
    public boolean spreads(String value) {
      return this == SECRET
          || (this == SECRET_OR_LABEL && !Prose.isPlainWords(Chars.QUOTE.trimFrom(value)));
    }
  }

  private static final List<String> ANYWHERE =
      words(
          "password passwd passphrase secret authorization credential apikey privatekey accesskey"
              + " creditcard cardnumber");

  /** These also start harmless words, such as {@code tokens_used}. */
  private static final List<String> AT_THE_END = words("token pwd cvv cvc");

  private static final List<String> SESSION_COOKIES = words("jsessionid phpsessid");

  /** These also stand inside harmless words, such as {@code author} and {@code className}. */
  private static final List<String> WHOLE_WORDS = words("auth sessionid jwt ssn");

  /** These are too short to trust elsewhere, but inside a secret they name its password. */
  private static final List<String> SHORT_FOR_PASSWORD = words("pass pw");

  private static final Pattern OPTION = Pattern.compile("'?--?+(?!no-)[\\w.-]++'?");

  private static final String COOKIE = "cookie";

  /** A key that goes on with one of these still names the secret, as {@code secret_key} does. */
  private static final List<String> HOLDERS =
      words(
          "key keybase keyid hash digest confirm confirmation again repeat value header string str"
              + " text input answer raw plain new old code number");

  /** A key that ends with one of these says something about a secret, as {@code auth_type} does. */
  private static final List<String> DESCRIPTIONS =
      words(
          "type method scheme provider mode status state result error exception message enabled"
              + " required url uri path host domain region scope issuer algorithm name user email");

  static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^\\p{L}]++|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");
  private static final CharMatcher NOT_IN_WORDS =
      CharMatcher.forPredicate(Character::isLetterOrDigit).negate().precomputed();
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  /** Every key of every event meets each word, and most lack one of its letters. */
  private record Word(String text, long letters) {
    /** A bit for each character. Some characters share one. */
    static long lettersOf(String text) {
      long letters = 0;
      for (int i = 0; i < text.length(); i++) {
        letters |= bitOf(text.charAt(i));
      }
      return letters;
    }

    static long bitOf(char c) {
      return 1L << (c % Long.SIZE);
    }
  }

  private final List<String> added;
  private final List<String> spared;
  private final Word[] allWords;

  /** Takes a project's own keys, each {@linkplain #fold folded}. */
  public SecretKeys(List<String> added, List<String> spared) {
    this.added = added;
    this.spared = spared;
    allWords =
        Stream.of(ANYWHERE, AT_THE_END, SESSION_COOKIES, WHOLE_WORDS, List.of(COOKIE), added)
            .flatMap(List::stream)
            .map(text -> new Word(text, Word.lettersOf(text)))
            .toArray(Word[]::new);
  }

  public List<String> added() {
    return added;
  }

  public List<String> spared() {
    return spared;
  }

  /** Leaves only a key's letters, in lower case, and its digits. */
  public static String fold(String key) {
    return Text.lower(NOT_IN_WORDS.removeFrom(key));
  }

  /** This rules out most keys by their letters alone, without folding them. */
  public boolean mayBeSecret(String key) {
    long letters = 0;
    for (int i = 0; i < key.length(); i++) {
      if (key.charAt(i) > Ascii.MAX) {
        return true;
      }
      letters |= Word.bitOf(Ascii.toLowerCase(key.charAt(i)));
    }
    for (Word word : allWords) {
      if ((word.letters() & ~letters) == 0) {
        return true;
      }
    }
    return false;
  }

  public Kind kindOf(String key) {
    if (!mayBeSecret(key)) {
      return Kind.HARMLESS;
    }
    String folded = fold(key);
    for (Word word : allWords) {
      if (folded.contains(word.text())) {
        return spared.contains(folded) ? Kind.HARMLESS : kindOfMatch(key, folded);
      }
    }
    return Kind.HARMLESS;
  }

  private Kind kindOfMatch(String key, String folded) {
    if (added.stream().anyMatch(folded::contains)) {
      return Kind.SECRET;
    }
    // In .NET, this is a part of an assembly's public name.
    if (folded.endsWith("publickeytoken")) {
      return Kind.HARMLESS;
    }
    // A shell keeps its working directory under these names.
    if (key.equals("PWD") || key.equals("OLDPWD")) {
      return Kind.SUSPECT;
    }
    if (endsWithAny(folded, AT_THE_END) || endsWithAny(folded, SESSION_COOKIES)) {
      return Kind.SECRET;
    }
    String stem = DIGITS.trimTrailingFrom(folded);
    if (ANYWHERE.stream().anyMatch(folded::contains)) {
      return namesTheSecret(stem, ANYWHERE) ? Kind.SECRET : Kind.SUSPECT;
    }
    if (hasWholeWord(key) && !endsWithAny(stem, DESCRIPTIONS)) {
      if (stem.endsWith("auth")) {
        return Kind.SECRET_OR_LABEL;
      }
      return namesTheSecret(stem, WHOLE_WORDS) ? Kind.SECRET : Kind.SUSPECT;
    }
    return folded.contains(COOKIE) ? Kind.SUSPECT : Kind.HARMLESS;
  }

  /** The kind of a key that stands inside the value of another. */
  public Kind kindOf(String key, Kind outer) {
    Kind own = kindOf(key);
    if (outer == Kind.HARMLESS || own != Kind.HARMLESS) {
      return own;
    }
    String folded = fold(key);
    if (outer.namesSecret() && SHORT_FOR_PASSWORD.contains(folded)) {
      return Kind.SECRET;
    }
    return endsWithAny(folded, DESCRIPTIONS) ? Kind.SUSPECT : outer;
  }

  /** What an argument such as {@code --api-key} says of the next one. */
  public Kind kindOfOption(String argument) {
    boolean hasDash = argument.startsWith("-") || argument.startsWith("'-");
    Kind kind = hasDash && OPTION.matcher(argument).matches() ? kindOf(argument) : Kind.HARMLESS;
    return kind.namesSecret() ? kind : Kind.HARMLESS;
  }

  /** Whether a secret key may also say which kind of id follows, as {@code sessionid} may. */
  boolean mayLabelAnId(String key) {
    String folded = fold(key);
    return Stream.of(ANYWHERE, added, List.of(COOKIE))
            .flatMap(List::stream)
            .noneMatch(folded::contains)
        && !endsWithAny(folded, AT_THE_END);
  }

  static boolean namesCookies(String key) {
    String folded = fold(key);
    return folded.endsWith(COOKIE) || folded.endsWith(COOKIE + "s");
  }

  private static boolean namesTheSecret(String stem, List<String> words) {
    String singular = stem.endsWith("s") ? stem.substring(0, stem.length() - 1) : stem;
    return endsWithAny(singular, words) || endsWithAny(singular, HOLDERS);
  }

  private static boolean hasWholeWord(String key) {
    String previous = "";
    for (String each : Splitter.on(BETWEEN_WORDS).omitEmptyStrings().split(key)) {
      String word = Text.lower(each);
      if (WHOLE_WORDS.contains(word) || (previous.equals("session") && word.equals("id"))) {
        return true;
      }
      previous = word;
    }
    return false;
  }

  private static boolean endsWithAny(String folded, List<String> endings) {
    for (String ending : endings) {
      if (folded.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }

  private static List<String> words(String spaced) {
    return Splitter.on(' ').splitToList(spaced);
  }
}

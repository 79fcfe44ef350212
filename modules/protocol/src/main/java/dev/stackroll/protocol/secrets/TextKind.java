package dev.stackroll.protocol.secrets;

/** What a text is, which decides how much it takes for a part of it to count as a secret. */
public enum TextKind {
  /** Every rule applies to a message, and to any text of which nothing is known. */
  MESSAGE,
  /** In source code, a word after a secret key is seldom its value. */
  CODE,
  /** Events are counted by names such as {@code app:auth:ldap}, where a colon only joins parts. */
  NAME,
  /** Two users become one if their ids are filtered, so only the plainest secrets go from an id. */
  IDENTITY;

  boolean isName() {
    return this == NAME || this == IDENTITY;
  }
}

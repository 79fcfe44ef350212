package dev.stackroll.protocol.secrets;

/** The kind of a text decides how strong the evidence must be for a part to count as a secret. */
public enum TextKind {
  /** Every rule applies to a message, and to any text of which nothing is known. */
  MESSAGE,
  /** In source code, a word after a secret key is seldom its value. */
  CODE,
  /** Events are counted by names such as {@code app:auth:ldap}, where a colon only joins parts. */
  NAME,
  /** Filtering would merge two users into one, so an id loses only its most obvious secrets. */
  IDENTITY;

  boolean isName() {
    return this == NAME || this == IDENTITY;
  }
}

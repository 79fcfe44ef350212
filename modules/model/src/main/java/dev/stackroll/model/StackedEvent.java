package dev.stackroll.model;

import org.jspecify.annotations.Nullable;

/**
 * An event with the signature that decides its stack.
 *
 * @param formerSignatureHash what its signature hashed to in schema 13, which masked less, if that
 *     differs. A stored stack with this hash goes on taking the event.
 * @param title the stack's title, should this event be its first
 */
public record StackedEvent(
    Event event, Signature signature, @Nullable String formerSignatureHash, String title) {

  public StackedEvent withFormerSignature(Signature former) {
    return former.equals(signature)
        ? this
        : new StackedEvent(event, signature, former.hash(), title);
  }
}

package dev.stackroll.api.events;

import dev.stackroll.ingest.accept.PostReceipt;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.body.RejectedEntry;
import java.util.List;

/** Says what became of the events of a post. */
@Schema(name = "Receipt")
public record ReceiptReply(
    @Property("Includes repeats and the events of discarded stacks.") int accepted,
    List<RejectedEntry> rejected) {
  public static ReceiptReply of(PostReceipt receipt) {
    return new ReceiptReply(receipt.accepted(), receipt.rejected());
  }
}

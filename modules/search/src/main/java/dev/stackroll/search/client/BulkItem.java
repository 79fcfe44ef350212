package dev.stackroll.search.client;

import co.elastic.clients.elasticsearch._types.VersionType;
import co.elastic.clients.elasticsearch.core.bulk.BulkOperation;
import co.elastic.clients.elasticsearch.core.bulk.CreateOperation;
import co.elastic.clients.elasticsearch.core.bulk.IndexOperation;
import co.elastic.clients.elasticsearch.core.search.Hit;
import co.elastic.clients.util.BinaryData;
import co.elastic.clients.util.ContentType;

/**
 * One write of a bulk request. Each kind says which other write of the same document it gives way
 * to. The document is encoded already, so that the event loop only copies its bytes.
 */
public record BulkItem(BulkOperation operation) {
  /** This is above every epoch, and leaves Elasticsearch room to count on when it deletes. */
  private static final long FINAL_VERSION = Long.MAX_VALUE / 2;

  /** Elasticsearch drops the write if it holds a document with this id. */
  public static BulkItem create(String index, String id, byte[] document) {
    return new BulkItem(
        BulkOperation.of(
            bulk -> bulk.create(to -> to.index(index).id(id).document(json(document)))));
  }

  /** Elasticsearch keeps whichever write has the highest version, whatever their order. */
  public static BulkItem indexVersion(String index, String id, long version, byte[] document) {
    return of(
        indexing(index, id, json(document)).version(version).versionType(VersionType.External));
  }

  /** Like {@link #indexVersion}, but it also replaces a document of the same version. */
  public static BulkItem indexVersionOrRepeat(
      String index, String id, long version, byte[] document) {
    return of(
        indexing(index, id, json(document)).version(version).versionType(VersionType.ExternalGte));
  }

  /** No other write of an event can replace this one. */
  public static BulkItem indexFinalVersion(String index, String id, byte[] document) {
    return indexVersion(index, id, FINAL_VERSION, document);
  }

  /** Elasticsearch drops the write if the document has changed or gone since it was found. */
  public static BulkItem replaceIfUnchanged(Hit<?> found, byte[] document) {
    return of(
        indexing(found.index(), found.id(), json(document))
            .ifSeqNo(found.seqNo())
            .ifPrimaryTerm(found.primaryTerm()));
  }

  public static BulkItem delete(String index, String id) {
    return new BulkItem(BulkOperation.of(bulk -> bulk.delete(from -> from.index(index).id(id))));
  }

  /** Turns a creation into a write that replaces any other of this or an earlier epoch. */
  public BulkItem underEpoch(long epoch) {
    CreateOperation<BinaryData> creation = operation.create();
    return of(
        indexing(creation.index(), creation.id(), creation.document())
            .version(epoch)
            .versionType(VersionType.ExternalGte));
  }

  private static IndexOperation.Builder<BinaryData> indexing(
      String index, String id, BinaryData document) {
    return new IndexOperation.Builder<BinaryData>().index(index).id(id).document(document);
  }

  private static BulkItem of(IndexOperation.Builder<BinaryData> indexing) {
    return new BulkItem(new BulkOperation(indexing.build()));
  }

  private static BinaryData json(byte[] document) {
    return BinaryData.of(document, ContentType.APPLICATION_JSON);
  }
}

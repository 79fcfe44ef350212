package dev.stackroll.http;

import org.jspecify.annotations.Nullable;

/**
 * One use of an operation.
 *
 * @param projectId what a route has in its path
 * @param body a route's body, or its parameters as a JSON object. It is not copied.
 * @param ticket by which the sender may abandon an analytics query
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, read once and never compared.
public record OperationRequest(
    Operation operation,
    @Nullable String projectId,
    @Nullable String idempotencyKey,
    byte[] body,
    @Nullable String senderAddress,
    String ticket) {}

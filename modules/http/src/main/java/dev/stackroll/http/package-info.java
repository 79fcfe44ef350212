/**
 * Serves the operations of {@code api} over HTTP, and adds what only HTTP has: cookies, uploads,
 * the protocols of SDKs, WebSockets and the dashboard's files.
 *
 * <p>Start at {@code ApiRouter}, which leads each request through {@code RequestAdmission} to its
 * operation. The {@code *Routes} classes hold the operations that need the HTTP request itself.
 */
package dev.stackroll.http;

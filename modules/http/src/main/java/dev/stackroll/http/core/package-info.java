/**
 * Reads requests and writes replies. {@code HttpCall} is the request that an operation sees, {@code
 * ReplyWriter} sends its result, and {@code ProblemReplies} alone turns a failure into a status.
 */
package dev.stackroll.http.core;

/**
 * Owns the operations of the API, the records of their requests and replies, and their access
 * rules. It knows no transport: {@code http} and {@code bridge} both call it.
 *
 * <p>To find the code behind a URL, search for its path. It stands in a {@code @Route} above one
 * method of an {@code *Operations} class, in the package of its resource. The packages {@code
 * operation} and {@code json} hold the machinery that all of them share.
 */
package dev.stackroll.api;

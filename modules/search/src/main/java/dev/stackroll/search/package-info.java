/**
 * Owns Elasticsearch. Reads start at {@code QueryVerticle}, and {@code query} plans them in ES|QL,
 * with the filters that {@code field} and {@code condition} give meaning to. {@code client} is the
 * connection, {@code schema} and {@code hits} declare what is indexed, {@code format} versions it,
 * and {@code setup} creates the indices. {@code documents} writes and removes raw events, and
 * {@code copier} copies stacks and their rollups from PostgreSQL.
 */
package dev.stackroll.search;

/**
 * The connection to Elasticsearch. Start at {@code Elasticsearch}, which lends out the official
 * client and turns its results into Vert.x futures.
 */
package dev.stackroll.search.client;

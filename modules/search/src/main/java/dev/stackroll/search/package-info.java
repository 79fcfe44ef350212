/**
 * Owns Elasticsearch. This package is the module's face: the connection, the indices, the copier
 * that keeps the stack lookup index in step with PostgreSQL, and the query verticle. Below it,
 * {@code schema} says what is indexed, {@code condition} gives filters their meaning, and {@code
 * query} plans each read in ES|QL.
 */
package dev.stackroll.search;

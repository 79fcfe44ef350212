/**
 * Copies stacks and their rollup rows from PostgreSQL to Elasticsearch, for ES|QL to join and rank.
 * Start at {@code CopierVerticle}.
 */
package dev.stackroll.search.copier;

/**
 * Gives tests a real PostgreSQL and Elasticsearch. All tests share one pair, and each keeps to a
 * schema and an index prefix of its own.
 */
package dev.stackroll.testkit;

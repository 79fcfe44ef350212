/**
 * Runs a private PostgreSQL and Elasticsearch, each from a folder of its own, for the server and
 * for tests. Everything here blocks. A folder has one user at a time: whoever starts a service
 * takes over what is already running there, so the caller keeps rivals out.
 */
package dev.stackroll.local;

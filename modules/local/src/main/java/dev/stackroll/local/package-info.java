/**
 * Runs a private PostgreSQL and Elasticsearch, each from a folder of its own, for the server and
 * for tests. Start at {@code ServiceSupervisor}. Every method here blocks. Whoever starts a service
 * takes over what is already running in its folder, so the caller must keep other users out.
 */
package dev.stackroll.local;

/**
 * Puts events into sessions, in plain Java. {@link dev.stackroll.ingest.session.Session} holds the
 * rules for one visit, and {@link dev.stackroll.ingest.session.Visits} finds the visit that an
 * event belongs to.
 */
package dev.stackroll.ingest.session;

/** Turns a sender into a visitor hash and a lane. Start at {@code VisitorResolver}. */
package dev.stackroll.ingest.visitor;

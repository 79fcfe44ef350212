/**
 * Holds the background jobs that keep stored data in order. Each package has one verticle, of which
 * a cluster runs exactly one: {@code backfill} rebuilds rollups after a change of rules, {@code
 * automatic} adds and drops rollups unasked, {@code removal} expires, erases and deletes, and
 * {@code amendments} edits indexed events.
 */
@NullMarked
package dev.stackroll.maintenance;

import org.jspecify.annotations.NullMarked;

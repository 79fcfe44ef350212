/**
 * Takes expired data, erased people and deleted projects off the disk. Start at {@code
 * RemovalVerticle}. Its jobs are long runs of steps, so they block, on a {@code BlockingJobQueue}.
 */
@NullMarked
package dev.stackroll.maintenance.removal;

import org.jspecify.annotations.NullMarked;

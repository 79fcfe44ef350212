/**
 * Retention, erasure and the deletion of projects. Reads hide such data by themselves; this package
 * takes it off the disk. Its jobs are long runs of steps, so they block, on {@code Chores}'
 * threads.
 */
package dev.stackroll.analytics.removal;

/**
 * Manages projects and what belongs to each: keys, settings, domains, source maps and saved views.
 * Start at {@code ProjectOperations}.
 */
package dev.stackroll.api.projects;

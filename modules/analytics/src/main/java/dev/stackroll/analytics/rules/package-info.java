/**
 * Changes a project's rules while events flow. {@code RulesDraft} decides what a change may claim,
 * and {@code RuleChanges} stores it together with the background work that follows from it.
 */
@NullMarked
package dev.stackroll.analytics.rules;

import org.jspecify.annotations.NullMarked;

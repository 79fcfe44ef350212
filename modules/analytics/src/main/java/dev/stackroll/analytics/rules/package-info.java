/**
 * Changes a project's rules while events flow. {@link dev.stackroll.analytics.rules.RulesDraft}
 * decides, in plain Java, what a change may claim, and {@link
 * dev.stackroll.analytics.rules.RuleChanges} stores it with the background work that follows from
 * it.
 */
package dev.stackroll.analytics.rules;

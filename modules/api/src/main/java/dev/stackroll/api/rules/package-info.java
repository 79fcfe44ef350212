/**
 * Shows and changes how a project counts. {@code RulesOperations} has its zone, sessions and
 * retention, and {@code RollupOperations} has the rollups that it keeps.
 */
package dev.stackroll.api.rules;

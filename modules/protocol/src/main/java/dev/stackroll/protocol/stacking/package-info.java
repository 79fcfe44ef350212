/**
 * Gives an event its signature, and so its stack. The rules read only the repaired event, so they
 * are the same for every format. Signatures are stored, so any change needs a new version of {@code
 * GroupingRules}. Start at {@code Stacking}.
 */
package dev.stackroll.protocol.stacking;

/**
 * The rules that give an event its signature, and so its stack. They read only the repaired event,
 * so they are the same for every way in.
 */
package dev.stackroll.protocol.stacking;

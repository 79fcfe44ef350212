/**
 * Decompresses a post and splits it into entries, in bounded memory. Start at {@code
 * PostEntryReader}.
 */
package dev.stackroll.protocol.body;

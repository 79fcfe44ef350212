/**
 * Finds secrets in text: by their key, by their shape, and by having met them elsewhere in the same
 * event. Each search takes linear time. Start at {@code TextScrubber}; {@code SecretKeys} lists the
 * secret key names.
 */
package dev.stackroll.protocol.secrets;

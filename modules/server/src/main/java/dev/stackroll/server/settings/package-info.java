/**
 * Reads and checks the settings. {@code Setting} lists their keys and defaults, and {@code
 * Settings} holds their values.
 */
package dev.stackroll.server.settings;

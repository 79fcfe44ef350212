/**
 * Reads the small formats that occur inside events and filters: e-mail addresses, parts of URLs,
 * UUIDs, levels and release numbers. Each class stands alone.
 */
package dev.stackroll.model.formats;

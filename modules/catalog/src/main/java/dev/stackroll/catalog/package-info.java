/**
 * Stores what people manage, with a package for each subject. The journal, the rollups and the
 * webhooks are stored by their own modules.
 */
package dev.stackroll.catalog;

/** Stores projects, their settings, domains and analytics rules. Start with {@code Projects}. */
package dev.stackroll.catalog.projects;

/** Stores what is known about releases: their source maps and their health. */
package dev.stackroll.catalog.releases;

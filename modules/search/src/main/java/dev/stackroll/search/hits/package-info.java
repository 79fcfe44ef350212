/** The raw events of analytics, as the engine holds them. */
package dev.stackroll.search.hits;

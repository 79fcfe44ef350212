/**
 * Takes posts of events, in each protocol that clients speak. Start at {@code EventPostRoutes}.
 * Every route hands its body to the {@code api} module through {@code PostReader}.
 */
package dev.stackroll.http.ingest;

/** Reads pages of events, and single events by id. Start at {@code EventList}. */
package dev.stackroll.search.query.events;

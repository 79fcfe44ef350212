package dev.stackroll.model;

import java.time.ZoneId;

/**
 * One application or site. Both keys only submit events.
 *
 * @param timeZone the zone of its calendar days
 * @param key may be public
 * @param serverKey stays on the owner's servers
 */
public record Project(long id, String name, ZoneId timeZone, String key, String serverKey) {}

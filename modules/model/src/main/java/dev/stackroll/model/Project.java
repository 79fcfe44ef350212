package dev.stackroll.model;

import java.time.ZoneId;

/**
 * One application or site. Its two keys can submit events, but cannot read them.
 *
 * @param timeZone the zone of its calendar days
 * @param key may be public
 * @param serverKey stays on the owner's servers
 */
public record Project(long id, String name, ZoneId timeZone, String key, String serverKey) {}

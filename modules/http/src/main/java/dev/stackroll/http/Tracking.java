package dev.stackroll.http;

import dev.stackroll.catalog.Domains;
import dev.stackroll.protocol.tracking.Place;

/** What the tracking routes stand on, beside the rest of the {@link Backend}. */
public record Tracking(Place.Locator places, Domains domains) {}

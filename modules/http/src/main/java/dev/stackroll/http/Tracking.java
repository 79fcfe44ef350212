package dev.stackroll.http;

import dev.stackroll.catalog.Domains;
import dev.stackroll.protocol.tracking.Place;

// SHIM: pass the two parts to ApiWiring.
public record Tracking(Place.Locator places, Domains domains) {}

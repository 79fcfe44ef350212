package dev.stackroll.model;

import java.time.Instant;
import java.util.UUID;

/**
 * One run of an application as its SDK reports it, or several runs that the SDK has added up.
 *
 * @param id the same in every report of these sessions
 * @param errored those with an error, however they ended
 */
public record ReleaseSession(
    UUID id,
    String release,
    String environment,
    Instant started,
    long sessions,
    long errored,
    long crashed,
    long abnormal,
    long unhandled) {}

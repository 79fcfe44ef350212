package dev.stackroll.server;

/**
 * What to start. A server on its own has both parts, and an embedded one those that it asks for.
 *
 * @param withDataFolder without one, the settings name both stores
 */
record Launch(Settings settings, boolean withHttp, boolean withDataFolder) {}

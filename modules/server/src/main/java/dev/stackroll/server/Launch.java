package dev.stackroll.server;

/**
 * Says what to start. The command line always has HTTP and a data folder, while an embedded server
 * has those that it asks for.
 *
 * @param withDataFolder if false, the settings name both stores
 */
record Launch(Settings settings, boolean withHttp, boolean withDataFolder) {}

package dev.stackroll.server.settings;

/**
 * Says what to start. The command line always has HTTP and a data folder, while an embedded server
 * has those that it asks for.
 *
 * @param withDataFolder if false, the settings name both stores
 */
public record LaunchOptions(Settings settings, boolean withHttp, boolean withDataFolder) {}

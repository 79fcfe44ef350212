package dev.stackroll.local;

import java.net.URI;

/** A private server that runs until it is closed, even if this JVM ends first. */
public interface LocalService extends AutoCloseable {
  /** The URL is a loopback address, with the user and password in its user-info. */
  URI url();

  /** Gives the server's main process. */
  ProcessHandle process();

  /** Stops the server cleanly and waits for it. Does nothing if it has already gone. */
  @Override
  void close();
}

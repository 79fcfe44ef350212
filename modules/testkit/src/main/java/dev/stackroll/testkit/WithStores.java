package dev.stackroll.testkit;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Runs a command with the {@code STACKROLL_TEST_*} URLs set, so that its JVMs share one pair. */
public final class WithStores {
  private WithStores() {}

  public static void main(String[] command) throws IOException, InterruptedException {
    if (command.length == 0) {
      System.err.println("Usage: WithStores COMMAND [ARGUMENT...]");
      System.exit(2);
    }
    TestStores stores = TestStores.shared();
    CompletableFuture<URI> postgres = CompletableFuture.supplyAsync(stores::postgresUrl);
    var builder = new ProcessBuilder(command).inheritIO();
    builder.environment().put(TestStores.ELASTICSEARCH_URL, stores.elasticsearchUrl().toString());
    builder.environment().put(TestStores.POSTGRES_URL, postgres.join().toString());
    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    System.exit(process.waitFor());
  }
}

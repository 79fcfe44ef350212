package dev.stackroll.bench.faults;

import dev.stackroll.local.LocalService;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;

/** A store that this run has started for itself, behind its proxy. */
final class ProxiedStore implements AutoCloseable {
  private final Supplier<LocalService> starter;
  private final FaultyProxy proxy;
  private volatile LocalService service;

  ProxiedStore(Vertx vertx, Supplier<LocalService> starter) {
    this.starter = starter;
    this.service = starter.get();
    this.proxy = new FaultyProxy(vertx, service.url());
  }

  FaultyProxy proxy() {
    return proxy;
  }

  URI url() {
    return service.url();
  }

  void restart() {
    service.close();
    service = starter.get();
  }

  void killAndRestart() {
    List<ProcessHandle> children = service.process().descendants().toList();
    service.process().destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    service = starter.get();
  }

  @Override
  public void close() {
    service.close();
  }
}

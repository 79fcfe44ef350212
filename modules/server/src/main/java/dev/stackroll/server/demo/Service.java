package dev.stackroll.server.demo;

import java.util.List;

/**
 * One of the shop's programs, as {@code faults.yaml} describes it.
 *
 * @param root the root of its own code, for which {@code ~} stands in a trace
 * @param callers the library frames that end each of its traces
 */
record Service(String name, String root, String callers, List<Fault> faults) {
  static List<Service> all() {
    return List.of(DemoFiles.read("faults.yaml", Service[].class));
  }

  boolean isBrowser() {
    return name.equals("browser");
  }
}

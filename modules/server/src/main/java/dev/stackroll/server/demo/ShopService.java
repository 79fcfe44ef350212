package dev.stackroll.server.demo;

import java.util.List;

/**
 * One of the shop's programs, as {@code faults.yaml} describes it.
 *
 * @param root the root of its own code, for which {@code ~} stands in a trace
 * @param callers the library frames that end each of its traces
 */
record ShopService(String name, String root, String callers, List<DemoFault> faults) {
  static List<ShopService> all() {
    return List.of(DemoFiles.read("faults.yaml", ShopService[].class));
  }

  boolean isBrowser() {
    return name.equals("browser");
  }
}

package dev.stackroll.bench;

import java.util.List;

/** One named measurement. It stops by itself, and leaves nothing running. */
public interface Benchmark {
  String name();

  /** The names of the parts, each of which can run alone. */
  List<String> parts();

  void run(String part, BenchmarkReport report) throws Exception;
}

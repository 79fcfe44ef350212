package dev.stackroll.http;

import java.util.List;

/** Serves the tracker. */
final class TrackerRoutes {
  List<Route> routes() {
    return List.of();
  }
}

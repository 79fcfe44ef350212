package dev.stackroll.http;

import dev.stackroll.model.SettingsSection;
import io.vertx.core.Future;
import java.util.List;

/** Shows and changes one section of a project's settings. */
final class SettingsRoutes<T> {
  private final Backend backend;
  private final SettingsSection<T> section;

  SettingsRoutes(Backend backend, SettingsSection<T> section) {
    this.backend = backend;
    this.section = section;
  }

  List<Route> routes() {
    String path = Route.PROJECT_API + "/settings/" + section.name();
    return List.of(
        Route.get(path, Route.Need.MANAGE, this::show),
        Route.put(path, Route.Need.MANAGE, this::replace));
  }

  private Future<Reply> show(Call call) {
    return backend.projectSettings().read(call.projectId(), section).map(this::view);
  }

  private Future<Reply> replace(Call call) {
    return call.form(section.fields().toArray(String[]::new))
        .map(form -> section.read().apply(form.json()))
        .compose(value -> backend.projectSettings().write(call.projectId(), section, value))
        .map(written -> view(written.value()));
  }

  private Reply view(T value) {
    return Reply.ok(section.write().apply(value));
  }
}

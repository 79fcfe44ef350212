package dev.stackroll.http;

import dev.stackroll.model.SettingsSection;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;

/** Shows and changes one section of a project's settings. */
final class SettingsRoutes<T> {
  private final Backend backend;
  private final SettingsSection<T> section;
  private final String path;

  SettingsRoutes(Backend backend, SettingsSection<T> section) {
    this.backend = backend;
    this.section = section;
    path = Route.PROJECT_API + "/settings/" + section.name();
  }

  List<Route> routes() {
    return List.of(
        Route.get(path, Route.Need.MANAGE, this::show),
        Route.put(path, Route.Need.MANAGE, this::replace));
  }

  /** For a section that a form edits, and so changes a field at a time. */
  List<Route> routesWithPatch() {
    Route patch = Route.patch(path, Route.Need.MANAGE, this::change);
    return Stream.concat(routes().stream(), Stream.of(patch)).toList();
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

  private Future<Reply> change(Call call) {
    return Edit.read(call, section.fields().toArray(String[]::new))
        .compose(
            edit ->
                backend
                    .projectSettings()
                    .change(call.projectId(), section, stored -> edited(stored, edit)))
        .map(written -> view(written.value()));
  }

  private T edited(T stored, Edit edit) {
    return section.read().apply(edit.appliedTo(section.write().apply(stored)).json());
  }

  private Reply view(T value) {
    return Reply.ok(section.write().apply(value));
  }
}

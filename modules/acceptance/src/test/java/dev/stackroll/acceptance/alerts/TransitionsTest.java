package dev.stackroll.acceptance.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiClient.TestProject;
import dev.stackroll.acceptance.support.SampleEvents;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.alerts.transitions.TransitionNotice;
import dev.stackroll.alerts.transitions.TransitionNotice.Transition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class TransitionsTest {
  private final TestServer server = TestServer.shared();
  private final ApiClient admin = server.admin();
  private final TestProject project = admin.createProject();
  private final List<Transition> heard = new CopyOnWriteArrayList<>();

  @Test
  void aCreationAndEachRegressionAreAnnouncedOnceAndOtherEventsAreNot() {
    var listener = TransitionNotice.TOPIC.subscribe(server.stackroll().vertx(), this::hear);
    listener.completion().await();
    try {
      count("1.0.0");
      String stack = admin.get(project.path("stacks")).column("id").get(0);
      count("1.0.0");
      admin.post("stacks/" + stack + "/mark-fixed?version=2.0.0").expect(200);
      count("1.5.0");
      count("2.0.0");
      count("2.0.0");
      admin.post("stacks/" + stack + "/mark-fixed?version=3.0.0").expect(200);
      count("3.1.0");

      await().until(() -> heard.stream().anyMatch(each -> each.total() == 6));
      assertThat(heard)
          .map(each -> "%s %s %d".formatted(each.kind(), each.release(), each.total()))
          .containsExactly("CREATED 1.0.0 1", "REGRESSED 2.0.0 4", "REGRESSED 3.1.0 6");
      assertThat(heard)
          .map(each -> List.of(each.stackId(), each.title(), each.type()))
          .containsOnly(List.of(stack, "Checkout", "log"));
    } finally {
      listener.unregister().await();
    }
  }

  private void hear(TransitionNotice notice) {
    notice.transitions().stream()
        .filter(each -> Long.toString(each.projectId()).equals(project.id()))
        .forEach(heard::add);
  }

  private void count(String release) {
    server.clock().advance(Duration.ofSeconds(1));
    admin.submit(project, SampleEvents.named("Checkout").put("release", release));
    admin.flush();
  }
}

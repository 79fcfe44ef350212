package dev.stackroll.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.stackroll.analytics.Services;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.sentry.EnvelopeLimits;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiTest {
  private final JsonNode document;

  OpenApiTest() throws IOException {
    document = OpenApi.document();
  }

  private record Operation(String method, String path, JsonNode item, JsonNode json) {}

  @Test
  void theDocumentAndTheRouterHaveTheSameOperations() {
    assertThat(operations().map(each -> each.method() + " " + each.path()))
        .containsExactlyInAnyOrderElementsOf(routes().keySet());
  }

  @Test
  void everyOperationHasItsOwnIdAndDeclaresItsPathParameters() {
    assertThat(operations().map(each -> each.json().required("operationId")))
        .doesNotHaveDuplicates();
    assertThat(operations())
        .allSatisfy(
            operation ->
                assertThat(declaredParameters(operation, "path"))
                    .containsExactlyElementsOf(
                        Pattern.compile("\\{(\\w+)}")
                            .matcher(operation.path())
                            .results()
                            .map(name -> name.group(1))
                            .toList()));
  }

  @Test
  void everyDescribedQueryParameterIsTakenByItsRoute() {
    Map<String, Route> routes = routes();

    assertThat(operations())
        .allSatisfy(
            operation -> {
              Route route = routes.get(operation.method() + " " + operation.path());
              assertThat(declaredParameters(operation, "query"))
                  .as(operation.path())
                  .allMatch(name -> route.takesAnyParameter() || route.parameters().takes(name));
            });
  }

  @Test
  void everyReferenceResolves() {
    assertThat(document.findValuesAsText("$ref"))
        .isNotEmpty()
        .noneMatch(reference -> document.at(reference.substring(1)).isMissingNode());
  }

  @Test
  void everyProblemCodeIsListed() {
    JsonNode listed = document.at("/components/schemas/Problem/properties/code/enum");

    assertThat(listed.valueStream().map(JsonNode::asText))
        .containsAll(
            Stream.of(Problem.Code.values()).map(code -> Text.lower(code.name())).toList());
  }

  private Stream<Operation> operations() {
    List<Operation> operations = new ArrayList<>();
    for (var path : document.required("paths").properties()) {
      for (var method : path.getValue().properties()) {
        if (!method.getKey().equals("parameters")) {
          operations.add(
              new Operation(method.getKey(), path.getKey(), path.getValue(), method.getValue()));
        }
      }
    }
    return operations.stream();
  }

  private List<String> declaredParameters(Operation operation, String place) {
    return Stream.of(operation.item(), operation.json())
        .flatMap(owner -> owner.path("parameters").valueStream())
        .map(each -> each.has("$ref") ? document.at(each.get("$ref").asText().substring(1)) : each)
        .filter(parameter -> parameter.required("in").asText().equals(place))
        .map(parameter -> parameter.required("name").asText())
        .toList();
  }

  /** No request is made, so the routes need nothing behind them. */
  private static Map<String, Route> routes() {
    var settings =
        new HttpSettings(
            "127.0.0.1",
            0,
            null,
            1,
            EnvelopeLimits.PROTOCOL,
            1,
            Duration.ZERO,
            1,
            Proxies.NONE,
            null);
    var services = new Services(null, null, null, null, null, null, null, null, null);
    var backend =
        new Backend(
            "0", "-", null, null, null, null, null, null, null, null, services, null, null, null,
            null);
    Vertx vertx = Vertx.vertx();
    try {
      return Maps.uniqueIndex(
          new Api(vertx, settings, backend, new Allowances(null, null, null)).routes(),
          route ->
              Text.lower(route.method().name()) + " " + route.path().replaceAll(":(\\w+)", "{$1}"));
    } finally {
      vertx.close().await();
    }
  }
}

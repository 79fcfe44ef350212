package dev.stackroll.http.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.reflect.ClassPath;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiTest {

  private final List<Class<?>> owners = classesWithRoutes();
  private final List<Operation> operations =
      owners.stream().flatMap(owner -> Operation.declaredIn(owner).stream()).toList();
  private final JsonNode document = OpenApiDocument.of(owners, "");

  OpenApiTest() throws IOException {}

  @Test
  void everyOperationHasItsOwnRouteAndId() {
    assertThat(operations).extracting(Operation::id).doesNotHaveDuplicates();
    assertThat(document.findValuesAsText("operationId")).hasSameSizeAs(operations);
  }

  @Test
  void everyOperationIsDescribedAndDeclaresItsPathParameters() {
    for (Operation operation : operations) {
      JsonNode json = described(operation);
      Matcher inPath = Pattern.compile("\\{(\\w+)}").matcher(operation.path());

      assertThat(json.get("summary").asText()).as(operation.id()).isNotEmpty();
      assertThat(json.at("/responses/" + operation.status() + "/description").asText())
          .as(operation.id())
          .isNotEmpty();
      assertThat(parameters(json, "path"))
          .isEqualTo(inPath.results().map(name -> name.group(1)).toList());
    }
  }

  @Test
  void everyDescribedQueryParameterIsTakenByItsRoute() {
    for (Operation operation : operations) {
      assertThat(parameters(described(operation), "query"))
          .as(operation.id())
          .doesNotHaveDuplicates()
          .allMatch(name -> operation.need().submits() || operation.takesParameter(name));
    }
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

  private JsonNode described(Operation operation) {
    return document.get("paths").get(operation.path()).get(Text.lower(operation.httpMethod()));
  }

  private static List<String> parameters(JsonNode operation, String place) {
    return operation
        .path("parameters")
        .valueStream()
        .filter(parameter -> parameter.required("in").asText().equals(place))
        .map(parameter -> parameter.required("name").asText())
        .toList();
  }

  private static List<Class<?>> classesWithRoutes() throws IOException {
    ClassPath classes = ClassPath.from(OpenApiTest.class.getClassLoader());
    return Stream.of("dev.stackroll.api", "dev.stackroll.http")
        .flatMap(module -> classes.getTopLevelClassesRecursive(module).stream())
        .<Class<?>>map(ClassPath.ClassInfo::load)
        .filter(type -> !Operation.declaredIn(type).isEmpty())
        .toList();
  }
}

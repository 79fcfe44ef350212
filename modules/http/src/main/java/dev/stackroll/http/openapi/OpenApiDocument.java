package dev.stackroll.http.openapi;

import static dev.stackroll.http.openapi.JsonSchemas.described;
import static dev.stackroll.http.openapi.JsonSchemas.typed;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.RecordField;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Operation;
import dev.stackroll.api.stacks.TriageOperations;
import dev.stackroll.http.core.ProblemReplies;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.schema.Property;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds the OpenAPI document from the annotations and the signatures of operations. */
final class OpenApiDocument {
  private static final Pattern PATH_PARAMETER = Pattern.compile("\\{(\\w+)}");
  private static final String JSON = "application/json";
  private static final String FIXED_PARTS =
      """
      {"openapi": "3.1.0",
       "info": {"title": "Stackroll", "description":
         "Groups errors and logs into stacks, and ranks them. A field with no value is left out."},
       "security": [{"token": []}, {"cookie": []}],
       "paths": {},
       "components": {
         "securitySchemes": {
           "token": {"type": "http", "scheme": "bearer",
             "description": "The admin token, or one from /api/v2/tokens."},
           "key": {"type": "http", "scheme": "bearer",
             "description": "A project's key or server key. It only submits."},
           "cookie": {"type": "apiKey", "in": "cookie", "name": "stackroll",
             "description": "Set by signing in. If the server's URL has a port, the name ends in \
      _PORT. Every request but GET and HEAD also needs the header X-CSRF-Token."}},
         "responses": {"Problem": {"description": "A failure. 429 and 503 are worth a retry.",
           "headers": {"Retry-After":
             {"description": "On 429 and 503, in seconds.", "schema": {"type": "integer"}}}}}}}
      """;

  private final JsonSchemas schemas = new JsonSchemas();

  private OpenApiDocument() {}

  /** This takes too long for an event loop. */
  static ObjectNode of(Collection<Class<?>> owners, String version) {
    return new OpenApiDocument().build(owners, version);
  }

  private ObjectNode build(Collection<Class<?>> owners, String version) {
    var document = (ObjectNode) Json.read(FIXED_PARTS);
    document.withObjectProperty("info").put("version", version);
    ObjectNode paths = document.withObjectProperty("paths");
    List<Operation> operations = new ArrayList<>();
    owners.forEach(owner -> operations.addAll(Operation.declaredIn(owner)));
    operations.sort(Operation.BY_PATH);
    for (Operation each : operations) {
      paths.withObjectProperty(each.path()).set(Text.lower(each.httpMethod()), describe(each));
    }
    ObjectNode problem = document.withObject("/components/responses/Problem");
    addContent(problem, "application/problem+json", schemas.of(ProblemReplies.ProblemJson.class));
    document.withObject("/components/schemas").setAll(schemas.named());
    return document;
  }

  private ObjectNode describe(Operation operation) {
    Doc doc = operation.method().getAnnotation(Doc.class);
    Doc ofClass = operation.method().getDeclaringClass().getAnnotation(Doc.class);

    ObjectNode json = Json.object().put("operationId", operation.id());
    json.putArray("tags").add(orInherited(doc.tag(), ofClass.tag()));
    described(json.put("summary", doc.summary()), doc.details());
    addSecurity(json, operation, doc);
    addPathParameters(
        json, operation, doc.pathId() == Doc.PathId.INHERITED ? ofClass.pathId() : doc.pathId());
    Stream.concat(
            operation.parameters().stream(),
            Stream.of(doc.parameters()).flatMap(record -> RecordField.of(record).stream()))
        .filter(field -> !field.property().hidden())
        .forEach(field -> json.withArrayProperty("parameters").add(parameter(field)));
    addBody(json, operation, doc);

    ObjectNode responses = json.putObject("responses");
    ObjectNode success = success(operation, doc.replyType());
    addReplyHeaders(success, operation, orInherited(doc.replyHeader(), ofClass.replyHeader()));
    if (!doc.replyIfUnchanged().isEmpty()) {
      responses.set("200", described(success.deepCopy(), doc.replyIfUnchanged()));
    }
    described(success, orInherited(doc.reply(), ofClass.reply()));
    responses.set(Integer.toString(operation.status()), success);
    responses.putObject("default").put("$ref", "#/components/responses/Problem");
    return json;
  }

  private static String orInherited(String own, String ofClass) {
    return own.isEmpty() ? ofClass : own;
  }

  /** An operation that takes a token or a cookie says nothing, since that is the default. */
  private static void addSecurity(ObjectNode json, Operation operation, Doc doc) {
    Need need = operation.need();
    if (doc.open() || need == Need.NOTHING || need == Need.ACCOUNT_IF_ANY) {
      json.putArray("security");
    } else if (need == Need.ACCOUNT || need.submits()) {
      ArrayNode security = json.putArray("security");
      security.addObject().putArray(need.submits() ? "key" : "cookie");
      if (operation.path().contains("/projects/{project}")) {
        security.addObject().putArray("token");
      }
    }
  }

  private void addPathParameters(ObjectNode json, Operation operation, Doc.PathId kind) {
    for (Matcher found = PATH_PARAMETER.matcher(operation.path()); found.find(); ) {
      String name = found.group(1);
      ObjectNode schema =
          switch (name.equals("project") ? Doc.PathId.NUMERIC : kind) {
            case INHERITED, TEXT -> typed("string");
            case NUMERIC -> schemas.numericId();
            case HEX -> schemas.hexId();
            case HEX_LIST ->
                described(
                        typed("array"),
                        "Ids, joined by commas. Those not found are skipped; if none is found, it is a 404.")
                    .put("maxItems", TriageOperations.MAX_IDS)
                    .set("items", schemas.hexId());
          };
      ObjectNode parameter = json.withArrayProperty("parameters").addObject();
      parameter.put("name", name).put("in", "path").put("required", true).set("schema", schema);
    }
  }

  private ObjectNode parameter(RecordField field) {
    Property property = field.property();
    ObjectNode json = Json.object().put("name", field.name());
    json.put("in", property.inHeader() ? "header" : "query");
    if (property.required()) {
      json.put("required", true);
    }
    String other =
        property.alsoSpelt().isEmpty() ? "" : " Also spelt `" + property.alsoSpelt() + "`.";
    return described(json, property.value() + other).set("schema", schemas.of(field));
  }

  private void addBody(ObjectNode json, Operation operation, Doc doc) {
    ObjectNode body = described(Json.object(), doc.bodyNote());
    JavaType type = operation.bodyType();
    if (type != null) {
      addContent(body, JSON, schemas.ofBody(type));
    }
    for (Doc.Content form : doc.body()) {
      List<ObjectNode> choices = Stream.of(form.value()).map(schemas::of).toList();
      addContent(body, form.type(), described(JsonSchemas.combined("oneOf", choices), form.note()));
    }
    // An empty body reads as an empty object, which will do for a record with no required field.
    boolean mayBeEmpty =
        type != null
            && type.isRecordType()
            && RecordField.of(type.getRawClass()).stream()
                .allMatch(field -> field.isNullable() || field.isOptional());
    if (body.has("content")) {
      json.set("requestBody", body.put("required", !mayBeEmpty));
    }
  }

  private ObjectNode success(Operation operation, String mediaType) {
    ObjectNode response = Json.object();
    JavaType type = operation.replyType();
    if (type.hasRawClass(Page.class)) {
      addContent(response, JSON, typed("array").set("items", schemas.of(type.containedType(0))));
    } else if (!type.hasRawClass(Void.class)) {
      addContent(response, mediaType.isEmpty() ? JSON : mediaType, schemas.of(type));
    }
    if (operation.takesParameter("format")) {
      addContent(response, "text/csv", typed("string"));
    }
    return response;
  }

  private static void addReplyHeaders(ObjectNode response, Operation operation, String declared) {
    if (operation.replyType().hasRawClass(Page.class)) {
      String links = "Link: The URLs of the `previous` and `next` page, where those exist.";
      addHeader(response, links, "string");
      if (operation.takesParameter("include")) {
        String count = "X-Result-Count: With include=total, the rows of the whole list.";
        addHeader(response, count, "integer");
      }
    }
    if (!declared.isEmpty()) {
      addHeader(response, declared, "string");
    }
  }

  private static void addHeader(ObjectNode response, String nameAndDescription, String type) {
    String[] parts = nameAndDescription.split(": ", 2);
    described(response.withObjectProperty("headers").putObject(parts[0]), parts[1])
        .set("schema", typed(type));
  }

  private static void addContent(ObjectNode owner, String mediaType, ObjectNode schema) {
    owner.withObjectProperty("content").putObject(mediaType).set("schema", schema);
  }
}

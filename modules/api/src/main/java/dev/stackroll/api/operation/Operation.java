package dev.stackroll.api.operation;

import com.fasterxml.jackson.databind.JavaType;
import com.google.common.base.Splitter;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.json.PartialEdit;
import dev.stackroll.api.json.RecordField;
import dev.stackroll.api.json.RequestBody;
import io.vertx.core.Future;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One route of a method that has a {@link Route}. It fills the method's arguments and calls it. */
public record Operation(
    String id,
    String httpMethod,
    String path,
    Method method,
    Route route,
    List<JavaType> argumentTypes,
    @Nullable JavaType bodyType,
    JavaType replyType,
    List<RecordField> parameters) {
  /** This order puts a fixed word of a path before a {@code {parameter}} that would match it. */
  public static final Comparator<Operation> BY_PATH =
      Comparator.comparing(Operation::path).thenComparing(Operation::httpMethod);

  private static final String API = "/api/v2";

  public static List<Operation> declaredIn(Class<?> owner) {
    List<Operation> operations = new ArrayList<>();
    for (Method method : owner.getMethods()) {
      Route route = method.getAnnotation(Route.class);
      if (route != null) {
        operations.add(of(method, route, null));
        Route.AlsoInProject second = method.getAnnotation(Route.AlsoInProject.class);
        if (second != null) {
          operations.add(of(method, route, second.value()));
        }
      }
    }
    operations.sort(BY_PATH);
    return operations;
  }

  private static Operation of(Method method, Route route, @Nullable String idInProject) {
    List<String> at = Splitter.on(' ').splitToList(route.at());
    String id = idInProject == null ? method.getName() : idInProject;
    String path =
        idInProject == null ? at.get(1) : at.get(1).replace(API, API + "/projects/{project}");
    List<JavaType> arguments =
        Stream.of(method.getGenericParameterTypes()).map(ApiJson.MAPPER::constructType).toList();
    JavaType body = arguments.stream().filter(Operation::isBody).findAny().orElse(null);
    JavaType result = ApiJson.MAPPER.constructType(method.getGenericReturnType()).containedType(0);
    JavaType reply = result.hasRawClass(Reply.class) ? result.containedType(0) : result;
    List<RecordField> parameters =
        arguments.stream()
            .filter(Operation::isQuery)
            .flatMap(type -> RecordField.ofRequest(type.getRawClass()).stream())
            .toList();
    return new Operation(id, at.get(0), path, method, route, arguments, body, reply, parameters);
  }

  public Need need() {
    return route.needs();
  }

  public int status() {
    return route.status() != 0 ? route.status() : replyType.hasRawClass(Void.class) ? 204 : 200;
  }

  public boolean takesParameter(String name) {
    for (RecordField parameter : parameters) {
      String other = parameter.property().alsoSpelt();
      if (name.equalsIgnoreCase(parameter.name())
          || (!other.isEmpty() && name.equalsIgnoreCase(other))) {
        return true;
      }
    }
    return Stream.of(route.ignores()).anyMatch(name::equalsIgnoreCase);
  }

  /** The owner is an instance of the class that declares the operation. */
  public Future<?> call(Object owner, Call call) {
    return bodyType == null
        ? invoke(owner, call, new byte[0])
        : call.body(BodyReader.MAX_BYTES).compose(body -> invoke(owner, call, body));
  }

  private Future<?> invoke(Object owner, Call call, byte[] body) {
    Object[] arguments = new Object[argumentTypes.size()];
    Arrays.setAll(arguments, i -> argument(argumentTypes.get(i), call, body));
    try {
      return (Future<?>) method.invoke(owner, arguments);
    } catch (InvocationTargetException e) {
      return Future.failedFuture(e.getCause());
    } catch (IllegalAccessException e) {
      return Future.failedFuture(e);
    }
  }

  private static Object argument(JavaType type, Call call, byte[] body) {
    if (type.isTypeOrSubTypeOf(Call.class)) {
      return call;
    }
    if (isQuery(type)) {
      return call.parameters().read(type.getRawClass());
    }
    if (type.isRecordType()) {
      return BodyReader.read(body, type.getRawClass());
    }
    Class<?> record = type.containedType(0).getRawClass();
    // A PartialEdit is also an Edit, and so serves for an argument of either type.
    return type.hasRawClass(RequestBody.class)
        ? new RequestBody<>(body, record)
        : new PartialEdit<>(body, record);
  }

  private static boolean isQuery(JavaType type) {
    return type.getRawClass().isAnnotationPresent(InQuery.class);
  }

  private static boolean isBody(JavaType type) {
    return !type.isTypeOrSubTypeOf(Call.class) && !isQuery(type);
  }
}

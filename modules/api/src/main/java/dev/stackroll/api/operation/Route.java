package dev.stackroll.api.operation;

import dev.stackroll.api.access.Need;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public method an operation of the API. The method's name is the operation's id in the
 * OpenAPI document, and so is promised to users.
 *
 * <p>The method may take a {@link Call}, any number of {@code @InQuery} records, and one body. The
 * body is a record, or a {@code RequestBody}, {@code Edit} or {@code PartialEdit} of one. It
 * returns a future of a record, a list, a {@code Page}, {@code Void} or a {@link Reply} of those.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Route {
  /** The HTTP method and the path. A {@code {project}} in it narrows the caller to that project. */
  String at();

  Need needs();

  /** The status of success is 200 by default, or 204 for an operation that returns nothing. */
  int status() default 0;

  /** Query parameters that cannot change the answer, and so are passed over and not refused. */
  String[] ignores() default {};

  /** Serves the route under /api/v2/projects/{project} too. The value is that operation's id. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface AlsoInProject {
    String value();
  }
}

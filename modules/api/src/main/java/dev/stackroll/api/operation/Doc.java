package dev.stackroll.api.operation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Holds what the OpenAPI document says of an operation, beyond what its signature shows. On a
 * class, it gives the defaults of {@link #tag}, {@link #pathId}, {@link #reply} and {@link
 * #replyHeader}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Doc {
  String summary() default "";

  String details() default "";

  /** Describes the reply on success. */
  String reply() default "";

  /** Describes the 200 that an operation gives in place of its 201 if it changed nothing. */
  String replyIfUnchanged() default "";

  /** The name of a header of the reply, then a colon and its description. */
  String replyHeader() default "";

  /** The media type of a reply that is not JSON. */
  String replyType() default "";

  String tag() default "";

  PathId pathId() default PathId.INHERITED;

  /** Records of parameters and headers that the operation reads by itself. */
  Class<?>[] parameters() default {};

  /** The forms of a body that the operation reads by itself. */
  Content[] body() default {};

  String bodyNote() default "";

  /** Says that callers send no credential, since the route finds one by itself. */
  boolean open() default false;

  /** What the path holds beside the project's id. */
  enum PathId {
    INHERITED,
    TEXT,
    NUMERIC,
    HEX,
    HEX_LIST
  }

  /** One media type of a body, which holds any one of the given types. */
  @interface Content {
    Class<?>[] value() default String.class;

    String type() default "application/json";

    String note() default "";
  }
}

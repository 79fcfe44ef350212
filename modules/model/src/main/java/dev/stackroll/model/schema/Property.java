package dev.stackroll.model.schema;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes and constrains one component of a request or reply record. Its JSON name is the
 * component's name in snake case. A field of a body is required unless it is {@code @Nullable},
 * {@link #optional} or has a default.
 */
@Retention(RetentionPolicy.RUNTIME)
// Without FIELD, Error Prone takes a constant that only this annotation uses for unused.
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface Property {
  int UNBOUNDED = -1;

  /** The description in the OpenAPI document. */
  String value() default "";

  /**
   * The least whole number or length of text; a fraction must lie above it. A blank text counts as
   * left out unless this is set.
   */
  int min() default UNBOUNDED;

  int max() default UNBOUNDED;

  /**
   * The value of a field that is left out, as plain text or as JSON. A {@code @Nullable} component
   * stays null instead, so that its operation can tell.
   */
  String byDefault() default "";

  /** If the field is left out, a text or a list is read as empty. */
  boolean optional() default false;

  /** Text keeps the white space around it, which is otherwise stripped. */
  boolean exact() default false;

  /** A password is exact, and its length counts code points. */
  boolean password() default false;

  /** An enum's constant may be sent in any letter case. */
  boolean anyCase() default false;

  /** One value stands for the list of it, and no value for the empty list. */
  boolean oneOrMany() default false;

  /** Only replies have the field, and a request that has it is refused. */
  boolean readOnly() default false;

  /** Another name under which a query parameter is found. */
  String alsoSpelt() default "";

  /** A hidden query parameter is taken, but not offered to callers. */
  boolean hidden() default false;

  /** The type that callers see, if it is not the component's. */
  Class<?> as() default void.class;

  // The rest only goes into the document. The operation, or the module behind it, enforces it.

  /** Query parameters are optional unless this is set. */
  boolean required() default false;

  boolean inHeader() default false;

  /** The values that a text may have, joined by commas. */
  String choices() default "";

  int minItems() default UNBOUNDED;

  int maxItems() default UNBOUNDED;

  /** The JSON types of the value, or of each element, joined by commas, if there are several. */
  String types() default "";

  String format() default "";

  String example() default "";

  /** The name under which the document shares this field's schema with other fields. */
  String schema() default "";
}

package dev.stackroll.model.schema;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes a request or reply type as a whole, for the OpenAPI document. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Schema {
  /** The name is promised to users. A type without one is spelt out wherever it is used. */
  String name() default "";

  String description() default "";

  /** Makes every component {@link Property#optional}. */
  boolean optional() default false;

  /** Says that other fields are refused. The document says so of every unnamed body anyway. */
  boolean closed() default false;

  /** An example of the text that may be sent in place of the object, for its JSON creator. */
  String orText() default "";
}

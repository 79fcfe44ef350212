package dev.stackroll.protocol;

import com.google.common.base.CaseFormat;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The known keys of one kind of object. Its other keys are the sender's own: an open shape keeps
 * them in place, and a closed one moves them into its {@code data}.
 */
final class Shape {
  private final Map<String, Field> bySpelling = new HashMap<>();
  private final boolean open;
  private final int ownWeight;

  private Shape(boolean open, int ownWeight, List<Field> fields) {
    this.open = open;
    this.ownWeight = ownWeight;
    for (Field field : fields) {
      // The usual spellings are listed so that they are found without folding.
      bySpelling.put(field.name(), field);
      bySpelling.put(CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, field.name()), field);
      bySpelling.put(CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, field.name()), field);
      bySpelling.put(fold(field.name()), field);
    }
  }

  static Shape open(int ownWeight, Field... fields) {
    return new Shape(true, ownWeight, List.of(fields));
  }

  static Shape closed(Shape data, Field... fields) {
    List<Field> all = new ArrayList<>(List.of(fields));
    all.add(Field.object("data", data));
    return new Shape(false, data.ownWeight, all);
  }

  @Nullable Field field(String key) {
    Field field = bySpelling.get(key);
    // A leading underscore marks a value that was set aside, such as _@user.
    return field != null || key.startsWith("_") ? field : bySpelling.get(fold(key));
  }

  boolean isOpen() {
    return open;
  }

  /** How much the sender's own keys may weigh together. */
  int ownWeight() {
    return ownWeight;
  }

  private static String fold(String key) {
    return Text.lower(key).replace("_", "");
  }
}

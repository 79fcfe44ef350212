package dev.stackroll.catalog.accounts;

import com.google.common.base.Enums;
import dev.stackroll.model.Text;
import java.util.Locale;
import java.util.Optional;

/** Says what somebody may do in one project. Each role may do all that the ones before it may. */
public enum ProjectRole {
  VIEWER,
  MEMBER,
  ADMIN;

  /** The API and the store both use this spelling. */
  public String key() {
    return Text.lower(name());
  }

  public static Optional<ProjectRole> parse(String text) {
    return Enums.getIfPresent(ProjectRole.class, text.toUpperCase(Locale.ROOT)).toJavaUtil();
  }

  public boolean includes(ProjectRole other) {
    return compareTo(other) >= 0;
  }
}

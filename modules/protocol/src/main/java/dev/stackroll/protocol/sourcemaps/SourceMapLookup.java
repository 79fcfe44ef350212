package dev.stackroll.protocol.sourcemaps;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the source maps of one project. */
public interface SourceMapLookup {
  SourceMapLookup NONE = (release, url) -> null;

  /** Returns the map of the built file at this URL or path. The call may block. */
  @Nullable SourceMap find(String release, String url);

  /** A file's map may be stored under its path from any folder on. The longest name comes first. */
  static List<String> candidateNames(String url) {
    String path =
        Splitter.on(CharMatcher.anyOf("?#")).split(url.replace('\\', '/')).iterator().next();
    List<String> folders = Splitter.on('/').omitEmptyStrings().splitToList(path);
    return IntStream.range(0, folders.size())
        .mapToObj(first -> String.join("/", folders.subList(first, folders.size())))
        .toList();
  }
}

package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.bus.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes the {@code Link} header, and the replies of lists, which page by it. */
final class Links {
  /** Common clients give up on a header line past 64 KiB, which two long filters can reach. */
  private static final int MAX_JOINED_LENGTH = 60_000;

  private final List<String> links = new ArrayList<>();

  static <T> Reply page(Call call, Page<T> page, Function<T, JsonNode> view) {
    var links = new Links();
    if (page.previous() != null) {
      links.add("previous", call.urlWithCursor("before", page.previous()));
    }
    if (page.next() != null) {
      links.add("next", call.urlWithCursor("after", page.next()));
    }
    Reply reply = links.on(Reply.list(page.rows(), view));
    return page.total() == null
        ? reply
        : reply.withHeader("X-Result-Count", page.total().toString());
  }

  void add(String relation, String url) {
    links.add("<%s>; rel=\"%s\"".formatted(url, relation));
  }

  /** One line where it fits, since many clients read only the first. */
  Reply on(Reply reply) {
    String joined = String.join(", ", links);
    List<String> lines =
        links.size() > 1 && joined.length() <= MAX_JOINED_LENGTH ? List.of(joined) : links;
    Reply linked = reply;
    for (String line : lines) {
      linked = linked.withHeader("Link", line);
    }
    return linked;
  }
}

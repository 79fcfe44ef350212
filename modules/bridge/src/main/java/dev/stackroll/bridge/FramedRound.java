package dev.stackroll.bridge;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.stackroll.model.ProjectScope;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;

/** A round's notices, each written as a frame once, however many subscribers hear of it. */
final class FramedRound {
  private final Table<String, Long, Buffer> byAddressAndProject = HashBasedTable.create();

  /** Call this on a worker, since a large round takes too long for an event loop. */
  FramedRound(List<PublicNotice> notices) {
    for (PublicNotice notice : notices) {
      byAddressAndProject
          .row(notice.address())
          .computeIfAbsent(notice.projectId(), first -> Buffer.buffer())
          .appendBuffer(OutboundFrames.notice(notice));
    }
  }

  /** This only copies bytes, so an event loop may call it. */
  Buffer framesFor(String address, ProjectScope scope) {
    List<Buffer> covered =
        byAddressAndProject.row(address).entrySet().stream()
            .filter(project -> scope.covers(project.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    Buffer frames = Buffer.buffer(covered.stream().mapToInt(Buffer::length).sum());
    covered.forEach(frames::appendBuffer);
    return frames;
  }
}

package dev.stackroll.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.client.Addresses;
import dev.stackroll.model.Json;
import dev.stackroll.model.ProjectScope;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FramedRoundTest {
  private final PublicNotice first = changed(1, "first");
  private final PublicNotice other = changed(2, "other");
  private final PublicNotice second = changed(1, "second");
  private final FramedRound round =
      new FramedRound(List.of(first, other, PublicNotice.flushed(1), second));

  @Test
  void aSubscriberGetsTheFramesOfItsAddressAndProjects() {
    assertThat(round.framesFor(Addresses.STACK_CHANGED, ProjectScope.of(1)))
        .isEqualTo(frames(first, second));
    assertThat(round.framesFor(Addresses.STACK_CHANGED, ProjectScope.ALL))
        .isEqualTo(frames(first, second, other));
    assertThat(round.framesFor(Addresses.FLUSHED, ProjectScope.of(2))).isEqualTo(frames());
    assertThat(round.framesFor(Addresses.STACK_CREATED, ProjectScope.ALL)).isEqualTo(frames());
  }

  @Test
  void aNoticeIsNotWrittenAgainForEachSubscriber() {
    Buffer asFirstWritten = frames(other);

    ((ObjectNode) other.body()).removeAll();

    assertThat(round.framesFor(Addresses.STACK_CHANGED, ProjectScope.of(2)))
        .isEqualTo(asFirstWritten);
  }

  private static PublicNotice changed(long projectId, String id) {
    return new PublicNotice(Addresses.STACK_CHANGED, projectId, Json.object().put("id", id));
  }

  private static Buffer frames(PublicNotice... notices) {
    return Stream.of(notices)
        .map(OutboundFrames::notice)
        .reduce(Buffer.buffer(), Buffer::appendBuffer);
  }
}

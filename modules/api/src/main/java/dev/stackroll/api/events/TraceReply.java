package dev.stackroll.api.events;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.stacking.ReadableTrace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The errors of an event and their frames, in one form however they were sent. */
@Schema(name = "Trace")
public record TraceReply(
    @Property("The outermost first, and then each cause.") List<ThrownError> errors) {
  public record ThrownError(
      @Nullable String type,
      @Nullable String message,
      @Property("Its own code, or else the system's error number or signal.") @Nullable String code,
      @Property("Its further properties.") @JsonInclude(NON_EMPTY) ObjectNode data,
      @Property("The throwing one first.") List<Frame> frames,
      @Property("A trace in which no frame could be read.") @Nullable String text,
      @Property("The errors that it suppressed, and its further members if it is a group.")
          @JsonInclude(NON_EMPTY)
          List<TraceReply> others) {
    static ThrownError of(ReadableTrace.ChainedError error) {
      List<Frame> frames = Lists.transform(error.frames(), Frame::of);
      List<TraceReply> others = Lists.transform(error.others(), TraceReply::of);
      return new ThrownError(
          error.type(), error.message(), error.code(), error.data(), frames, error.text(), others);
    }
  }

  @Schema(name = "TraceFrame")
  public record Frame(
      @Property("With its namespace and type.") @Nullable String function,
      @Nullable String file,
      @Nullable Integer line,
      @Nullable Integer column,
      @Property("By the project's present grouping rules.") boolean inApp,
      @Nullable String sourceLine,
      @JsonInclude(NON_EMPTY) List<String> linesBefore,
      @JsonInclude(NON_EMPTY) List<String> linesAfter,
      @Property("The local variables, by name.") @JsonInclude(NON_EMPTY) ObjectNode variables) {
    static Frame of(ReadableTrace.ReadableFrame frame) {
      return new Frame(
          frame.function(),
          frame.file(),
          frame.line(),
          frame.column(),
          frame.inApp(),
          frame.sourceLine(),
          frame.linesBefore(),
          frame.linesAfter(),
          frame.variables());
    }
  }

  static TraceReply of(ReadableTrace trace) {
    return new TraceReply(Lists.transform(trace.errors(), ThrownError::of));
  }
}

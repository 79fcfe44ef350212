package dev.stackroll.api.rules;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.analytics.rules.BackfillStore.RulesAndBackfills;
import dev.stackroll.analytics.rules.DefinitionShape;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.analytics.rules.RulesDraft;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds, shows and drops a project's rollup definitions, and the rollup indexes on them. */
@Doc(tag = "rules")
public record RollupOperations(
    AnalyticsRulesStore rules, RuleChanges changes, BackfillStore backfills) {
  private static final String WAS_THERE = "It was there already.";

  public record NewDefinition(
      @Property(exact = true, maxItems = RollupDefinition.MAX_DIMENSIONS) List<String> dimensions,
      @Property(value = "None means all.", exact = true, optional = true, maxItems = 20)
          List<String> events) {}

  public record NewIndex(
      @Property(value = "The one that filters compare with a value.", max = MAX_DIMENSION_NAME)
          String dimension,
      @Property(exact = true, minItems = 1, maxItems = RollupDefinition.MAX_DIMENSIONS - 1)
          List<String> groupBy,
      @Property(value = "None means all.", exact = true, optional = true, maxItems = 20)
          List<String> events) {
    /** A custom dimension's name follows the 11 characters of {@link Dimensions#CUSTOM_PREFIX}. */
    private static final int MAX_DIMENSION_NAME = 11 + Hit.MAX_NAME_LENGTH;
  }

  /** What the replies of a rollup definition and of a rollup index have in common. */
  @Schema(name = "RollupState")
  public record RollupState(
      String id,
      @Property(value = "None means all.", maxItems = 20) List<String> events,
      @Property("A failed build is retried by itself.") State state,
      @Property("Earlier times are read from raw events.") Coverage coverage,
      @Property("Left out once it is ready.") @Nullable Progress backfill) {
    public enum State {
      READY,
      BUILDING,
      FAILED
    }

    @Schema(optional = true)
    public record Coverage(Instant trackedFrom, Instant stackedFrom) {}

    @Schema(optional = true)
    public record Progress(
        Instant startedUtc,
        long eventsDone,
        @Nullable Long eventsTotal,
        @Property("Why the last attempt failed.") @Nullable String error) {}

    static RollupState of(String id, RollupDefinition definition, RulesAndBackfills current) {
      var coverage = new Coverage(definition.coverage().tracked(), definition.coverage().stacked());
      BackfillProgress build = current.backfills().get(definition.id());
      if (build == null) {
        return new RollupState(id, definition.events(), State.READY, coverage, null);
      }
      State state = build.failure() == null ? State.BUILDING : State.FAILED;
      var progress =
          new Progress(build.startedAt(), build.eventsDone(), build.eventsTotal(), build.failure());
      return new RollupState(id, definition.events(), state, coverage, progress);
    }
  }

  @Schema(name = "Definition", optional = true)
  public record DefinitionReply(
      @JsonUnwrapped RollupState state,
      List<String> dimensions,
      List<String> indexedBy,
      @Property("False if it is there only for its indexes.") boolean standalone,
      @Property("True if the server added it by itself, and drops it once it is idle.")
          boolean automatic) {
    static DefinitionReply of(RollupDefinition of, RulesAndBackfills current) {
      RollupState state = RollupState.of(Integer.toString(of.id()), of, current);
      return new DefinitionReply(
          state, of.dimensions(), of.indexedBy(), of.standalone(), of.automatic());
    }
  }

  @Schema(name = "RollupIndex", optional = true)
  public record IndexReply(
      @JsonUnwrapped RollupState state,
      @NumericId int definition,
      String dimension,
      List<String> groupBy) {}

  /** A rollup index is a definition that is read by one of its dimensions. */
  private record Index(RollupDefinition definition, String dimension) {
    static Stream<Index> allIn(AnalyticsRules rules) {
      return rules.definitions().stream()
          .flatMap(joint -> joint.indexedBy().stream().map(name -> new Index(joint, name)));
    }

    /** The id has the dimension's position, since its name may hold what a path cannot. */
    String id() {
      return definition.id() + "-" + (definition.dimensions().indexOf(dimension) + 1);
    }

    IndexReply reply(RulesAndBackfills current) {
      List<String> groupBy = new ArrayList<>(definition.dimensions());
      groupBy.remove(dimension);
      RollupState state = RollupState.of(id(), definition, current);
      return new IndexReply(state, definition.id(), dimension, groupBy);
    }
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/definitions", needs = Need.READ)
  @Doc(summary = "List the rollup definitions", reply = "Oldest first.")
  public Future<List<DefinitionReply>> listDefinitions(Call call) {
    return current(call)
        .map(
            now ->
                Lists.transform(now.rules().definitions(), each -> DefinitionReply.of(each, now)));
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/definitions/{id}", needs = Need.READ)
  @Doc(
      pathId = Doc.PathId.NUMERIC,
      summary = "Get a definition",
      reply = "The definition, with the progress of its backfill.")
  public Future<DefinitionReply> getDefinition(Call call) {
    return showDefinition(call, call.pathParameter("id"));
  }

  @Route(
      at = "POST /api/v2/projects/{project}/analytics/definitions",
      needs = Need.MANAGE,
      status = 201)
  @Doc(
      summary = "Add a definition, and rebuild its history in the background",
      reply = "It is added.",
      replyIfUnchanged = WAS_THERE)
  public Future<Reply<DefinitionReply>> addDefinition(Call call, NewDefinition request) {
    var shape = new DefinitionShape(request.dimensions(), request.events());
    return add(
        call,
        draft -> draft.addDefinition(shape),
        after -> showDefinition(call, Integer.toString(shape.in(after).id())));
  }

  @Route(at = "DELETE /api/v2/projects/{project}/analytics/definitions/{id}", needs = Need.MANAGE)
  @Doc(
      pathId = Doc.PathId.NUMERIC,
      summary = "Drop a definition, with its indexes and rows",
      reply = "It is dropped.")
  public Future<Void> dropDefinition(Call call) {
    String id = call.pathParameter("id");
    return changes
        .apply(call.projectId(), draft -> draft.dropDefinition(definition(draft.before(), id).id()))
        .mapEmpty();
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/indexes", needs = Need.READ)
  @Doc(summary = "List the rollup indexes", reply = "In the order of their definitions.")
  public Future<List<IndexReply>> listRollupIndexes(Call call) {
    return current(call).map(now -> Index.allIn(now.rules()).map(each -> each.reply(now)).toList());
  }

  @Route(at = "GET /api/v2/projects/{project}/analytics/indexes/{id}", needs = Need.READ)
  @Doc(summary = "Get a rollup index", reply = "The index, with the progress of its backfill.")
  public Future<IndexReply> getRollupIndex(Call call) {
    return showIndex(call, call.pathParameter("id"));
  }

  @Route(
      at = "POST /api/v2/projects/{project}/analytics/indexes",
      needs = Need.MANAGE,
      status = 201)
  @Doc(
      summary = "Add a rollup index, and its definition if that is missing",
      reply = "It is added.",
      replyIfUnchanged = WAS_THERE)
  public Future<Reply<IndexReply>> addRollupIndex(Call call, NewIndex request) {
    String dimension = request.dimension();
    List<String> joint = Stream.concat(Stream.of(dimension), request.groupBy().stream()).toList();
    var shape = new DefinitionShape(joint, request.events());
    return add(
        call,
        draft -> draft.addIndex(shape, dimension),
        after -> showIndex(call, new Index(shape.in(after), dimension).id()));
  }

  @Route(at = "DELETE /api/v2/projects/{project}/analytics/indexes/{id}", needs = Need.MANAGE)
  @Doc(
      summary = "Drop a rollup index",
      reply = "Its definition goes too, if nothing else needs it.")
  public Future<Void> dropRollupIndex(Call call) {
    Consumer<RulesDraft> drop =
        draft -> {
          Index index = index(draft.before(), call.pathParameter("id"));
          draft.dropIndex(index.definition().id(), index.dimension());
        };
    return changes.apply(call.projectId(), drop).mapEmpty();
  }

  /** Adding what is there changes nothing, so a request can be sent again. */
  private <T> Future<Reply<T>> add(
      Call call, Consumer<RulesDraft> addition, Function<AnalyticsRules, Future<T>> show) {
    return changes
        .apply(call.projectId(), addition)
        .compose(
            change -> {
              int status = change.after().equals(change.before()) ? 200 : 201;
              return show.apply(change.after()).map(added -> Reply.of(added).withStatus(status));
            });
  }

  private Future<DefinitionReply> showDefinition(Call call, String id) {
    return current(call).map(now -> DefinitionReply.of(definition(now.rules(), id), now));
  }

  private Future<IndexReply> showIndex(Call call, String id) {
    return current(call).map(now -> index(now.rules(), id).reply(now));
  }

  private Future<RulesAndBackfills> current(Call call) {
    return backfills.rulesAndBackfills(call.projectId(), rules);
  }

  private static RollupDefinition definition(AnalyticsRules rules, String id) {
    return rules.definitions().stream()
        .filter(each -> Integer.toString(each.id()).equals(id))
        .findAny()
        .orElseThrow(() -> NotFound.of("definition", id));
  }

  private static Index index(AnalyticsRules rules, String id) {
    return Index.allIn(rules)
        .filter(each -> each.id().equals(id))
        .findAny()
        .orElseThrow(() -> NotFound.of("index", id));
  }
}

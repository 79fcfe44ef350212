package dev.stackroll.ingest.accept;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.stackroll.ingest.accept.JournalCandidate.AwaitingStackId;
import dev.stackroll.ingest.accept.JournalCandidate.SignatureGroup;
import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.Signature;
import dev.stackroll.model.StackStatus;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.protocol.stacking.Stacking;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds or opens the stack of each event, inside the transaction that journals it. Nothing is
 * cached, so a status change or a deletion holds for every post made after it.
 */
record StackResolver(SqlConnection transaction, Map<String, StackResolver.Target> targetsByGroup) {
  /**
   * A stack that was opened before signatures were masked keeps the events that match its former
   * hash. One such stack also takes the events that match it once masked.
   */
  private static final String LATEST =
      """
      SELECT wanted.name, latest.*
      FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[])
        AS wanted (project_id, signature_hash, former_hash, name),
      LATERAL (
        SELECT 1 AS choice, id, generation, deleted, status, critical FROM stacks
        WHERE project_id = wanted.project_id AND signature_hash = former_hash AND NOT deleted
        UNION ALL
        SELECT 2, id, generation, deleted, status, critical FROM stacks
        WHERE project_id = wanted.project_id AND masked_signature_hash = wanted.signature_hash
          AND NOT deleted
        UNION ALL
        (SELECT 3, id, generation, deleted, status, critical FROM stacks
         WHERE project_id = wanted.project_id AND signature_hash = wanted.signature_hash
         ORDER BY generation DESC LIMIT 1)
        ORDER BY choice LIMIT 1) AS latest
      """;

  /** The rows are sorted, because other workers may be opening the same stacks. */
  private static final String OPEN =
      """
      INSERT INTO stacks (id, project_id, signature_hash, generation, signature, type, title,
                          status, first_occurrence, last_occurrence, created_at, updated_at)
      SELECT id, project_id, signature_hash, generation,
             ARRAY(SELECT json_array_elements_text(signature::json)), type, title,
             status, date, date, arrival, arrival
      FROM unnest($1::text[], $2::bigint[], $3::text[], $4::integer[], $5::text[], $6::text[],
                  $7::text[], $8::text[], $9::timestamptz[], $10::timestamptz[])
        AS opened (id, project_id, signature_hash, generation, signature, type, title,
                   status, date, arrival)
      ORDER BY id COLLATE "C"
      ON CONFLICT DO NOTHING
      RETURNING id
      """;

  /** The stack that a group's events go to. It may have no row yet. */
  record Target(
      String stackId, int generation, boolean stored, boolean discarded, boolean critical) {
    static Target unopened(SignatureGroup group, int generation) {
      String id = Ids.stackId(group.projectId(), group.signatureHash(), generation);
      return new Target(id, generation, false, false, false);
    }
  }

  private record Opening(Target target, AwaitingStackId first, Instant arrival) {}

  /** Looks up the stack of each candidate's signature group. */
  static Future<StackResolver> find(SqlConnection transaction, List<JournalCandidate> candidates) {
    Map<String, SignatureGroup> groups = new HashMap<>();
    for (JournalCandidate candidate : candidates) {
      if (candidate.content() instanceof AwaitingStackId event) {
        groups.putIfAbsent(event.group().name(), event.group());
      }
    }
    if (groups.isEmpty()) {
      return Future.succeededFuture(new StackResolver(transaction, Map.of()));
    }
    ColumnArrays<SignatureGroup> wanted =
        ColumnArrays.of(groups.values())
            .bigint(SignatureGroup::projectId)
            .text(SignatureGroup::signatureHash)
            .text(SignatureGroup::formerHash)
            .text(SignatureGroup::name);
    return Sql.query(transaction, LATEST, wanted.tuple(), row -> row)
        .map(rows -> Maps.uniqueIndex(rows, row -> row.getString("name")))
        .map(
            latest ->
                groups.values().stream()
                    .collect(
                        Collectors.toUnmodifiableMap(
                            SignatureGroup::name,
                            group -> target(group, latest.get(group.name())))))
        .map(targets -> new StackResolver(transaction, targets));
  }

  private static Target target(SignatureGroup group, @Nullable Row latest) {
    if (latest == null) {
      return Target.unopened(group, 0);
    }
    int generation = latest.getInteger("generation");
    if (latest.getBoolean("deleted")) {
      return Target.unopened(group, generation + 1);
    }
    boolean discarded = latest.getString("status").equals(StackStatus.DISCARDED.key());
    return new Target(
        latest.getString("id"), generation, true, discarded, latest.getBoolean("critical"));
  }

  /**
   * Opens the missing stacks, and returns the journal records by lane. The events of discarded
   * stacks and of deleted projects get no record.
   */
  Future<Map<Integer, List<JournalRecord>>> toRecords(
      List<JournalCandidate> candidates, Map<Long, RulesInForce> rules) {
    List<JournalCandidate> live =
        candidates.stream().filter(each -> rules.containsKey(each.projectId())).toList();
    return open(openings(live)).map(opened -> recordsByLane(live, opened, rules));
  }

  private Collection<Opening> openings(List<JournalCandidate> candidates) {
    Map<String, Opening> openings = new HashMap<>();
    for (JournalCandidate each : candidates) {
      if (each.content() instanceof AwaitingStackId event) {
        Target target = requireNonNull(targetsByGroup.get(event.group().name()));
        if (!target.stored()) {
          openings.putIfAbsent(target.stackId(), new Opening(target, event, each.arrival()));
        }
      }
    }
    return openings.values();
  }

  private Map<Integer, List<JournalRecord>> recordsByLane(
      List<JournalCandidate> candidates, Set<String> opened, Map<Long, RulesInForce> rules) {
    Map<Integer, List<JournalRecord>> byLane = new TreeMap<>();
    for (JournalCandidate each : candidates) {
      RulesInForce inForce = requireNonNull(rules.get(each.projectId()));
      JournalRecord.Body body =
          each.content() instanceof AwaitingStackId event
              ? stacked(event, opened, inForce.zone())
              : ((JournalCandidate.Ready) each.content()).body();
      if (body != null) {
        var record =
            new JournalRecord(
                each.projectId(), each.arrival(), inForce.version(), each.visitor(), body);
        byLane.computeIfAbsent(each.lane(), lane -> new ArrayList<>()).add(record);
      }
    }
    return byLane;
  }

  /** Returns the ids of the stacks that this transaction, and no other, has opened. */
  private Future<Set<String>> open(Collection<Opening> openings) {
    if (openings.isEmpty()) {
      return Future.succeededFuture(new HashSet<>());
    }
    ColumnArrays<Opening> columns =
        ColumnArrays.of(openings)
            .text(each -> each.target().stackId())
            .bigint(each -> each.first().group().projectId())
            .text(each -> each.first().group().signatureHash())
            .integer(each -> each.target().generation())
            .text(each -> storedForm(each.first().group().signature()))
            .text(each -> each.first().type())
            .text(each -> each.first().title())
            .text(each -> StackStatus.initialFor(each.first().type()).key())
            .time(each -> each.first().date())
            .time(Opening::arrival);
    return Sql.query(transaction, OPEN, columns.tuple(), row -> row.getString(0)).map(HashSet::new);
  }

  /** This is sent as JSON, because an array parameter cannot hold arrays of different lengths. */
  private static String storedForm(Signature signature) {
    var array = Json.array();
    Stacking.withoutEmailAddresses(signature)
        .parts()
        .forEach((name, value) -> array.add(name).add(value));
    return array.toString();
  }

  private JournalRecord.@Nullable Stacked stacked(
      AwaitingStackId event, Set<String> opened, ZoneId zone) {
    Target target = requireNonNull(targetsByGroup.get(event.group().name()));
    return target.discarded()
        ? null
        : new JournalRecord.Stacked(
            target.stackId(),
            opened.remove(target.stackId()),
            target.critical(),
            event.date(),
            LocalDate.ofInstant(event.date(), zone),
            event.json());
  }
}

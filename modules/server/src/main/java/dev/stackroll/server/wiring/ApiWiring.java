package dev.stackroll.server.wiring;

import dev.stackroll.alerts.delivery.DeliveryLog;
import dev.stackroll.alerts.webhooks.WebhookStore;
import dev.stackroll.analytics.goals.GoalStore;
import dev.stackroll.analytics.query.raw.TrackedEventPages;
import dev.stackroll.analytics.reports.GoalsReport;
import dev.stackroll.analytics.reports.SummaryReport;
import dev.stackroll.analytics.reports.TrafficReports;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.analytics.rules.RetentionLosses;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.api.access.AccessControl;
import dev.stackroll.api.access.SubmissionGate;
import dev.stackroll.api.accounts.AccountOperations;
import dev.stackroll.api.accounts.MemberOperations;
import dev.stackroll.api.accounts.PasswordOperations;
import dev.stackroll.api.accounts.TokenOperations;
import dev.stackroll.api.admin.AdminOperations;
import dev.stackroll.api.analytics.FunnelOperations;
import dev.stackroll.api.analytics.GoalOperations;
import dev.stackroll.api.analytics.ImpactOperations;
import dev.stackroll.api.analytics.QueryOperations;
import dev.stackroll.api.analytics.ReportOperations;
import dev.stackroll.api.events.EventOperations;
import dev.stackroll.api.events.EventSubmissions;
import dev.stackroll.api.events.ExportOperations;
import dev.stackroll.api.events.ReleaseOperations;
import dev.stackroll.api.projects.DomainOperations;
import dev.stackroll.api.projects.ProjectOperations;
import dev.stackroll.api.projects.SavedViewOperations;
import dev.stackroll.api.projects.SettingsOperations;
import dev.stackroll.api.projects.SourceMapOperations;
import dev.stackroll.api.rules.RollupOperations;
import dev.stackroll.api.rules.RulesOperations;
import dev.stackroll.api.stacks.ReadSelectionFactory;
import dev.stackroll.api.stacks.StackChartOperations;
import dev.stackroll.api.stacks.StackOperations;
import dev.stackroll.api.stacks.TriageOperations;
import dev.stackroll.api.webhooks.WebhookOperations;
import dev.stackroll.bridge.BusOperations;
import dev.stackroll.catalog.accounts.Accounts;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.catalog.accounts.ProjectMembers;
import dev.stackroll.catalog.accounts.SignInAttempts;
import dev.stackroll.catalog.accounts.SignIns;
import dev.stackroll.catalog.accounts.Tokens;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.DomainClaims;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.catalog.releases.ReleaseHealth;
import dev.stackroll.catalog.releases.SourceMapFiles;
import dev.stackroll.catalog.stacks.StackOccurrences;
import dev.stackroll.catalog.stacks.StackTriage;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.catalog.views.SavedViews;
import dev.stackroll.http.ApiRouter;
import dev.stackroll.http.HttpVerticle;
import dev.stackroll.http.SharedLimits;
import dev.stackroll.http.StatusRoutes;
import dev.stackroll.http.auth.RequestAdmission;
import dev.stackroll.http.auth.SignInRoutes;
import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.http.files.TrackerRoutes;
import dev.stackroll.http.ingest.EventPostRoutes;
import dev.stackroll.http.ingest.ExceptionlessRoutes;
import dev.stackroll.http.ingest.PlausibleRoutes;
import dev.stackroll.http.ingest.PostReader;
import dev.stackroll.http.ingest.SentryRoutes;
import dev.stackroll.http.live.LiveFeed;
import dev.stackroll.http.live.LiveRoutes;
import dev.stackroll.http.openapi.AboutRoutes;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.maintenance.amendments.AmendmentStore;
import dev.stackroll.postgres.Database;
import dev.stackroll.protocol.tracking.VisitorPlace;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.server.settings.Installation;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** Builds the API's operations, for HTTP and the event bus to serve. A new class is listed here. */
public final class ApiWiring {
  private final Vertx vertx;
  private final HttpSettings http;
  private final MeterRegistry meters;
  private final AccessControl access;
  private final SubmissionGate gate;
  private final SharedLimits limits;
  private final StoreWatches watches;
  private final BusOperations bus;

  /** If two paths match a request, that of the earlier owner wins. */
  private final List<Object> routeOwners;

  ApiWiring(
      Vertx vertx,
      HttpSettings http,
      String adminToken,
      Database database,
      Elasticsearch elasticsearch,
      StoreWatches watches,
      WritePath writePath,
      Projects projects,
      ProjectSettings settings,
      AnalyticsRulesStore rules,
      DomainClaims domains,
      VisitorPlace.Locator places,
      QueryLimits queryLimits,
      Clock clock,
      MeterRegistry meters) {
    this.vertx = vertx;
    this.http = http;
    this.meters = meters;
    this.watches = watches;
    var tokens = new Tokens(database, clock);
    var signIns = new SignIns(database, clock);
    access = new AccessControl(adminToken, tokens, projects, signIns);
    gate = new SubmissionGate(projects, settings, clock);
    limits = SharedLimits.of(http, meters);

    var stacks = new Stacks(database);
    var selections = new ReadSelectionFactory(projects, stacks, clock);
    var submissions =
        new EventSubmissions(vertx, writePath, watches.elasticsearch(), projects, settings, places);
    var rankings = new StackOperations(vertx, selections);
    var charts = new StackChartOperations(vertx, selections, new StackOccurrences(database), rules);
    var queries = new QueryOperations(vertx, clock);
    var management = new ProjectOperations(vertx, projects);
    bus =
        new BusOperations(
            watches.postgres(),
            access,
            gate,
            submissions,
            rankings,
            charts,
            queries,
            management,
            clock,
            http.maxBodyBytes(),
            http.publicBase());

    var posts = new PostReader(submissions, clock);
    var health = new ReleaseHealth(database);
    var goals = new GoalStore(database);
    var goalsReport = new GoalsReport(vertx, goals, settings, queryLimits, clock);
    var changes = new RuleChanges(vertx, database, projects, clock);
    var losses =
        new RetentionLosses(
            database, elasticsearch, watches.elasticsearch(), writePath, queryLimits, clock);
    var tracked = new TrackedEventPages(vertx, elasticsearch, rules, settings, queryLimits);
    var accounts = new Accounts(database, clock);
    var links = new OneTimeLinks(database, clock);
    var passwords =
        new PasswordOperations(vertx, accounts, new SignInAttempts(database, clock), links);
    routeOwners =
        List.of(
            new EventPostRoutes(posts, settings),
            new PlausibleRoutes(posts, domains, projects, settings),
            new ExceptionlessRoutes(posts, settings, new AmendmentStore(database, clock)),
            new SentryRoutes(posts, projects, health, meters),
            submissions,
            rankings,
            charts,
            queries,
            new TriageOperations(vertx, stacks, new StackTriage(database, clock), clock),
            new EventOperations(vertx, selections, settings, clock),
            new ExportOperations(vertx, selections, tracked),
            new ReleaseOperations(selections, rules, health),
            new ReportOperations(
                new TrafficReports(vertx), new SummaryReport(vertx), goalsReport, clock),
            new FunnelOperations(vertx, clock),
            new ImpactOperations(vertx, selections, stacks, goals, clock),
            new GoalOperations(goals),
            new RulesOperations(rules, changes, losses, clock),
            new RollupOperations(rules, changes, new BackfillStore(database)),
            management,
            new SettingsOperations(settings),
            new DomainOperations(domains),
            new SourceMapOperations(vertx, new SourceMapFiles(database), writePath, clock),
            new SavedViewOperations(new SavedViews(database)),
            new WebhookOperations(
                vertx, new WebhookStore(database), new DeliveryLog(database), projects, clock),
            new TokenOperations(tokens, projects),
            new AccountOperations(accounts, links),
            new MemberOperations(new ProjectMembers(database)),
            passwords,
            new SignInRoutes(passwords, accounts, signIns),
            new AdminOperations(vertx, writePath, watches.all()),
            new TrackerRoutes());
  }

  BusOperations bus() {
    return bus;
  }

  Future<HttpVerticle.Listening> deployHttp(StatusRoutes status, int instances) {
    return HttpVerticle.deploy(vertx, http, limits, feed -> router(status, feed), instances);
  }

  private ApiRouter router(StatusRoutes status, LiveFeed feed) {
    List<Object> owners = new ArrayList<>(routeOwners);
    owners.add(status);
    owners.add(new LiveRoutes(vertx, access, limits.sockets(), feed));
    owners.add(new AboutRoutes(vertx, Installation.version(), owners));
    var admission = new RequestAdmission(access, gate);
    return new ApiRouter(vertx, http, owners, admission, watches.postgres(), limits, meters);
  }
}

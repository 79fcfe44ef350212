package dev.stackroll.api.projects;

import com.google.common.collect.Lists;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.catalog.projects.DomainClaims;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.tracking.PlausibleEvent;
import io.vertx.core.Future;
import java.util.List;

/** Lets a project claim the domains under which Plausible's clients send. */
@Doc(tag = "tracking")
public record DomainOperations(DomainClaims domains) {
  /** DNS allows no longer name. */
  private static final int MAX_LENGTH = 253;

  @Schema(name = "Domain")
  public record DomainReply(String domain) {}

  @Route(at = "GET /api/v2/projects/{project}/domains", needs = Need.READ)
  @Doc(summary = "List the domains that a project claims", reply = "In order of name.")
  public Future<List<DomainReply>> listDomains(Call call) {
    return domains.of(call.projectId()).map(all -> Lists.transform(all, DomainReply::new));
  }

  @Route(at = "PUT /api/v2/projects/{project}/domains/{domain}", needs = Need.MANAGE)
  @Doc(
      summary = "Claim a domain of up to 253 characters; it is a 409 if another project has",
      reply = "The domain, in lower case and without www.")
  public Future<DomainReply> claimDomain(Call call) {
    String domain = domainInPath(call);
    return domains.claim(call.projectId(), domain).map(new DomainReply(domain));
  }

  @Route(at = "DELETE /api/v2/projects/{project}/domains/{domain}", needs = Need.MANAGE)
  @Doc(summary = "Release a domain", reply = "It is released.")
  public Future<Void> releaseDomain(Call call) {
    return domains.release(call.projectId(), domainInPath(call));
  }

  private static String domainInPath(Call call) {
    String domain = PlausibleEvent.normalizeDomain(call.pathParameter("domain"));
    if (domain.isEmpty()
        || domain.length() > MAX_LENGTH
        || domain.contains(",")
        || domain.contains("://")) {
      throw Refusal.ofField(
          "domain",
          "Name one domain of at most %d characters, with no scheme, such as example.com."
              .formatted(MAX_LENGTH));
    }
    return domain;
  }
}

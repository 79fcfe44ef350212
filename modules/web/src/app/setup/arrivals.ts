import { read } from "../api/reads";
import { queryAnalytics } from "../analytics/queries";
import type { OpenProject } from "../shell/project";

/** What a project has been sent so far. Pushed changes keep both reads current. */
export function readArrivals(project: OpenProject) {
  return {
    stacks: read("stacks", "/api/v2/projects/{project}/stacks", () => ({
      path: project.path,
      query: { limit: 1 },
    })),
    views: queryAnalytics("traffic", project, () => ({ time: "30d", metrics: ["pageviews"] })),
  };
}

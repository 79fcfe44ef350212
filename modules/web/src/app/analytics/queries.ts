import type { Topic } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { cached } from "../api/reads";
import type { Schema } from "../api/types";
import type { OpenProject } from "../shell/project";

export const QUERY = "/api/v2/projects/{project}/analytics/query";

export function askAnalytics(
  project: OpenProject,
  body: Schema["AnalyticsQuery"],
  signal: AbortSignal,
) {
  return bodyOf(api.POST(QUERY, { params: { path: project.path }, body, signal }));
}

export function queryAnalytics(
  topic: Topic,
  project: OpenProject,
  query: () => Schema["AnalyticsQuery"] | undefined,
) {
  return cached(topic, QUERY, query, (body, signal) => askAnalytics(project, body, signal));
}

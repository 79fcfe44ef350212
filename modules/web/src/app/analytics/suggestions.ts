import { read } from "../api/reads";
import type { OpenProject } from "../shell/project";

/** Names to offer in a field. Others may be typed too. */
export function readSuggestions(project: OpenProject) {
  const fields = read("settings", "/api/v2/fields", () => ({}));
  const goals = read("settings", "/api/v2/projects/{project}/goals", () => ({
    path: project.path,
  }));
  return {
    get dimensions() {
      return fields.data?.analytics.map(({ name }) => name) ?? [];
    },
    get events() {
      return [
        "pageview",
        ...(goals.data?.flatMap(({ event }) => event ?? []) ?? []),
        "$stack.error",
      ];
    },
    get eventsAndGoals(): string[] {
      return [...this.events, ...(goals.data?.map(({ name }) => name) ?? [])];
    },
  };
}

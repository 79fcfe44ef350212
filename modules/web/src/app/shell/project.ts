import { getContext, setContext } from "svelte";
import type { Schema } from "../api/types";
import { address, link, type Changes } from "../navigation/address.svelte";

const ROLES: Schema["ProjectRole"][] = ["viewer", "member", "admin"];
/** Analytics would count "all time" from the year 1. */
const HAVE_ALL_TIME = /^(stacks|events|manage)/;
const KEY = Symbol("project");

/** The project whose pages are open. */
export class OpenProject {
  constructor(private readonly current: () => Schema["Project"]) {}

  get details() {
    return this.current();
  }

  get id() {
    return this.details.id;
  }

  get zone() {
    return this.details.time_zone;
  }

  /** The path parameters of its routes. */
  get path() {
    return { project: this.id };
  }

  allows(role: Schema["ProjectRole"]): boolean {
    return ROLES.indexOf(this.details.role) >= ROLES.indexOf(role);
  }

  /** One of its pages, over the time range that the viewer has chosen. */
  link(page: string, changes: Changes = {}, query?: string): string {
    const chosen = address.get("time");
    const carried = chosen === "*" && !HAVE_ALL_TIME.test(page) ? undefined : chosen;
    const time = new URLSearchParams(query).get("time") ?? carried;
    return link(`projects/${this.id}/${page}`, { time, ...changes }, query);
  }
}

export function provideProject(current: () => Schema["Project"]): OpenProject {
  return setContext(KEY, new OpenProject(current));
}

export function openProject(): OpenProject {
  return getContext(KEY);
}

export function projectIdInContext(): string | undefined {
  return getContext<OpenProject | undefined>(KEY)?.id;
}

/** The open project's zone, or else the browser's. */
export function zoneInContext(): () => string {
  const project = getContext<OpenProject | undefined>(KEY);
  return () => project?.zone ?? "local";
}

/* eslint-disable svelte/prefer-svelte-reactivity -- A URL is replaced whole, and never changed. */
import { tick } from "svelte";

/** Values for a URL's query. `undefined` removes one. */
export type Changes = Record<string, string | string[] | undefined>;

/** A position in a list means nothing once the list is another. */
export const PAGING = ["before", "after", "skip"];

const base = new URL(document.baseURI).pathname;
let current = $state.raw(new URL(location.href));
let returned = false;
let tiedToTime = $state<string>();

/** The browser's address, which holds all of a page's state. */
export const address = {
  /** Relative to the app, with no slash at either end. */
  get path() {
    return current.pathname.slice(base.length).replace(/\/$/, "");
  },
  get href() {
    return current.href;
  },
  /** Whether Back or Forward led here. */
  get returned() {
    return returned;
  },
  get query() {
    return current.searchParams;
  },
  get fragment() {
    return current.hash.slice(1);
  },
  get(name: string): string | undefined {
    return current.searchParams.get(name) ?? undefined;
  },
  all(name: string): string[] {
    return current.searchParams.getAll(name);
  },
};

export function link(path: string, changes: Changes = {}, from?: URLSearchParams | string): string {
  const kept = [...new URLSearchParams(from)].filter(([name]) => !(name in changes));
  const added = Object.entries(changes).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, value]),
  );
  const query = new URLSearchParams([...kept, ...added]).toString();
  return base + path + (query && `?${query}`);
}

/** While the calling component shows, a change of the time range removes this value. */
export function dropWhenTimeChanges(name: string): void {
  $effect(() => {
    tiedToTime = name;
    return () => (tiedToTime = undefined);
  });
}

/** This page with some values changed, back at the start of its list. */
export function here(changes: Changes): string {
  const outdated = tiedToTime && "time" in changes ? [...PAGING, tiedToTime] : PAGING;
  const dropped = Object.fromEntries(outdated.map((name) => [name, undefined]));
  return link(address.path, { ...dropped, ...changes }, address.query);
}

export function go(href: string, { replace = false } = {}): void {
  const target = new URL(href, document.baseURI);
  const leavesPage = target.pathname !== current.pathname;
  history[replace || target.href === current.href ? "replaceState" : "pushState"](null, "", target);
  current = target;
  returned = false;
  if (leavesPage && !replace) {
    scrollTo(0, 0);
    void tick().then(() => document.querySelector("main")?.focus({ preventScroll: true }));
  }
}

export function change(changes: Changes): void {
  go(here(changes));
}

export function followHistory(): void {
  current = new URL(location.href);
  returned = true;
}

/** Follows a plain click on a link into the app without loading the page again. */
export function followClick(event: MouseEvent): void {
  const anchor = event.target instanceof Element ? event.target.closest("a") : null;
  const plain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  const inApp = anchor?.href.startsWith(document.baseURI) && !anchor.target;
  if (anchor && plain && inApp && !event.defaultPrevented && !anchor.hasAttribute("download")) {
    event.preventDefault();
    go(anchor.href);
  }
}

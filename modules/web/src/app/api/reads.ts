import { createQuery, keepPreviousData, skipToken } from "@tanstack/svelte-query";
import type { ClientPathsWithMethod, MethodResponse } from "openapi-fetch";
import { projectIdInContext } from "../shell/project";
import { cache, type Topic } from "./cache";
import { api } from "./client";
import type { paths } from "./types";

type Path = ClientPathsWithMethod<typeof api, "get">;
type Parameters<P extends Path> = paths[P] extends { get: { parameters: infer T } } ? T : never;
type Body<P extends Path> = MethodResponse<typeof api, "get", P>;

/** A reply, with the URLs of its Link header by their relation. */
export interface Linked<T> {
  body: T;
  links: Partial<Record<string, URL>>;
  total?: number;
  /** Why the reply may be incomplete. */
  warning?: string;
}

interface Options<T> {
  /** Milliseconds until it is read again, or false. */
  again?: (data: T | undefined) => number | false;
  /** Joins a fresh result with the one that it replaces. */
  merge?: (earlier: T, fresh: T) => T;
}

/**
 * Keeps the result of `load` current for a component. It waits while `input` gives nothing, and
 * shows the last result while the next input's is on its way.
 */
export function cached<Input, T>(
  topic: Topic,
  name: string,
  input: () => Input | undefined,
  load: (input: Input, signal: AbortSignal) => Promise<T>,
  { again, merge }: Options<T> = {},
) {
  const projectId = projectIdInContext();
  return createQuery<T>(
    () => {
      const asked = input();
      const queryKey = [topic, projectId, name, asked];
      return {
        queryKey,
        queryFn:
          asked === undefined
            ? skipToken
            : async ({ signal }) => {
                const fresh = await load(asked, signal);
                const earlier = cache.getQueryData<T>(queryKey);
                return merge && earlier ? merge(earlier, fresh) : fresh;
              },
        placeholderData: asked === undefined ? undefined : keepPreviousData,
        refetchInterval: (query) => again?.(query.state.data) ?? false,
      };
    },
    () => cache,
  );
}

export type Read<T> = ReturnType<typeof cached<unknown, T>>;

export function read<P extends Path>(
  topic: Topic,
  path: P,
  parameters: () => Parameters<P> | undefined,
  options?: Options<Body<P>>,
): Read<Body<P>> {
  const load = async (asked: Parameters<P>, signal: AbortSignal) =>
    (await get(path, asked, signal)).body;
  return cached(topic, path, parameters, load, options);
}

/** The same for a reply that links to others, as a page of a list does. */
export function readLinked<P extends Path>(
  topic: Topic,
  path: P,
  parameters: () => Parameters<P> | undefined,
  options?: Options<Linked<Body<P>>>,
): Read<Linked<Body<P>>> {
  const load = (asked: Parameters<P>, signal: AbortSignal) => get(path, asked, signal);
  return cached(topic, `linked ${path}`, parameters, load, options);
}

async function get<P extends Path>(
  path: P,
  params: Parameters<P>,
  signal: AbortSignal,
): Promise<Linked<Body<P>>> {
  // TypeScript cannot match a generic path with its parameters; the callers' types already have.
  const { data, response } = await api.GET(path as Path, { params, signal } as never);
  const links = (response.headers.get("Link") ?? "").matchAll(/<([^>]*)>; rel="(\w+)"/g);
  const total = response.headers.get("X-Result-Count");
  return {
    body: data as Body<P>,
    links: Object.fromEntries(
      [...links].map(([, url, relation]) => [relation, new URL(url ?? "")]),
    ),
    total: total === null ? undefined : Number(total),
    warning: response.headers.get("X-Stackroll-Warning") ?? undefined,
  };
}

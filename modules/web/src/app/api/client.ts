import createClient, { createQuerySerializer } from "openapi-fetch";
import { Failure } from "./failure";
import type { paths } from "./types";

/** Where the server is, with no slash at the end. */
export const serverUrl = document.baseURI.replace(/\/$/, "");

/** Its calls throw a {@link Failure} for anything but success. */
export const api = createClient<paths, "application/json">({ baseUrl: serverUrl });

api.use({
  async onResponse({ response }) {
    if (!response.ok) throw await Failure.of(response);
  },
  onError: () => new Failure("The server cannot be reached. Check your connection."),
});

export async function bodyOf<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

export function csvUrl(path: string, query: Record<string, unknown>): string {
  return `${serverUrl}/api/v2/${path}?${createQuerySerializer()({ ...query, format: "csv" })}`;
}

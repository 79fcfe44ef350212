import type { Schema } from "./types";

/** A request that was refused or got no answer. Its message is fit to show. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly status = 0,
    readonly problem?: Schema["Problem"],
    /** How long the server has asked us to wait, or 0. */
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }

  static async of(response: Response): Promise<Failure> {
    if (response.headers.get("Content-Type") !== "application/problem+json") {
      return new Failure(`The server answered with status ${response.status}.`, response.status);
    }
    const problem: Schema["Problem"] = await response.json();
    const wait = Number(response.headers.get("Retry-After"));
    return new Failure(problem.title, response.status, problem, wait);
  }
}

export function isFilterFault(error: unknown): error is Failure {
  return error instanceof Failure && error.problem?.code === "invalid_filter";
}

export function isConflict(error: unknown): error is Failure {
  return error instanceof Failure && error.problem?.code === "conflict";
}

export function isOverload(error: unknown): error is Failure {
  return error instanceof Failure && error.problem?.code === "overloaded";
}

/** Whether the same request could work a moment later. */
export function mayPass(error: unknown): boolean {
  return error instanceof Failure && [0, 429, 502, 503, 504].includes(error.status);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

import { reasonOf } from "../api/failure";

const SHOWN_MILLIS = 5_000;
const MOST = 4;

interface Toast {
  text: string;
  failed: boolean;
}

export const toasts = $state<Toast[]>([]);

export function dismiss(toast: Toast): void {
  if (toasts.includes(toast)) toasts.splice(toasts.indexOf(toast), 1);
}

function show(toast: Toast): void {
  toasts.push(toast);
  toasts.splice(0, toasts.length - MOST);
}

export function tell(text: string): void {
  const toast = $state({ text, failed: false });
  show(toast);
  setTimeout(() => dismiss(toast), SHOWN_MILLIS);
}

/** Stays until it is dismissed. */
export function warn(text: string): void {
  show({ text, failed: true });
}

/** Runs an action that has no form to show its failure in. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    warn(reasonOf(error));
  }
}

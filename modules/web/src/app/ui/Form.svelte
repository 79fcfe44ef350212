<!-- @component A form that waits for its action, and shows why it failed. -->
<script lang="ts" module>
  export interface Entered {
    /** Without the space around it. */
    text(name: string): string;
    /** As it was typed. */
    secret(name: string): string;
    all(name: string): string[];
    /** The parts between commas. */
    list(name: string): string[];
  }

  /** Gives the labels of the controls that have one of these names, in quotes, as a sentence lists them. */
  export function labelsOf(form: HTMLElement, names: string[]): string {
    const labels = [...form.querySelectorAll<HTMLInputElement>("[name]")]
      .filter((control) => names.includes(control.name))
      .map((control) => `“${control.labels?.[0]?.textContent}”`);
    return new Intl.ListFormat("en").format(labels);
  }
</script>

<script lang="ts">
  import type { Snippet } from "svelte";
  import { reasonOf } from "../api/failure";

  interface Props {
    label: string;
    action: (entered: Entered) => unknown;
    danger?: boolean;
    /** Whether the action only writes the fields into the address. See `applyDrafts`. */
    draft?: boolean;
    children?: Snippet;
  }

  const { label, action, danger = false, draft = false, children }: Props = $props();
  let busy = $state(false);
  let reason = $state("");

  /** The server names a field by its path in the request, whose last part is its control's name. */
  function withLabels(message: string, form: HTMLFormElement): string {
    return message.replace(
      /^The field (?:\w+\.)*(\w+)/,
      (asSent, name: string) => labelsOf(form, [name]) || asSent,
    );
  }

  async function submit(form: HTMLFormElement) {
    if (busy) return;
    const data = new FormData(form);
    const secret = (name: string) => String(data.get(name) ?? "");
    busy = true;
    reason = "";
    try {
      await action({
        secret,
        text: (name) => secret(name).trim(),
        all: (name) => data.getAll(name).map((value) => String(value).trim()),
        list: (name) =>
          secret(name)
            .split(",")
            .map((part) => part.trim())
            .filter(Boolean),
      });
    } catch (error) {
      reason = withLabels(reasonOf(error), form);
    } finally {
      busy = false;
    }
  }
</script>

<form
  class="column"
  aria-busy={busy}
  data-draft={draft || undefined}
  onsubmit={(event) => {
    event.preventDefault();
    void submit(event.currentTarget);
  }}
>
  {@render children?.()}
  {#if reason}<p class="notice bad" role="alert">{reason}</p>{/if}
  <div><button class={danger ? "danger" : "primary"}>{label}{busy ? "…" : ""}</button></div>
</form>

<!-- @component The buttons and keys that change stacks. -->
<script lang="ts">
  import { DateTime, type DurationLike } from "luxon";
  import { refresh } from "../api/cache";
  import { api, bodyOf } from "../api/client";
  import type { Schema } from "../api/types";
  import { counted } from "../format/numbers";
  import { shortcuts } from "../navigation/shortcuts";
  import { openProject } from "../shell/project";
  import Dialog from "../ui/Dialog.svelte";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import Menu from "../ui/Menu.svelte";
  import { tell } from "../ui/toasts.svelte";
  import type { Listed } from "./selection";
  import { changeStatus, statusOf } from "./statuses.svelte";

  interface Props {
    stacks: Listed[];
    /** What the keys change, if that is not `stacks`. */
    forKeys?: Listed[];
    onchanged?: (ids: string[]) => void;
    ondeleted?: () => void;
  }

  const { stacks, forKeys = stacks, onchanged, ondeleted }: Props = $props();
  const project = openProject();
  const SNOOZES = { "an hour": { hours: 1 }, "a day": { days: 1 }, "a week": { weeks: 1 } };
  const asking = $state({ release: false, discard: false, delete: false });

  async function apply(
    targets: Listed[],
    status: Listed["status"],
    send: (path: { id: string[] }) => Promise<{ data?: Schema["Changed"] }>,
  ) {
    asking.release = asking.discard = false;
    const id = targets.map((stack) => stack.id);
    if (id.length > 0 && (await changeStatus(targets, status, () => bodyOf(send({ id })))))
      onchanged?.(id);
  }

  function set(targets: Listed[], status: "open" | "ignored" | "discarded") {
    return apply(targets, status, (path) =>
      api.POST("/api/v2/stacks/{id}/change-status", { params: { path, query: { status } } }),
    );
  }

  function fix(targets: Listed[], version?: string) {
    return apply(targets, "fixed", (path) =>
      api.POST("/api/v2/stacks/{id}/mark-fixed", { params: { path, query: { version } } }),
    );
  }

  function snooze(targets: Listed[], length: DurationLike) {
    const query = { snoozeUntilUtc: DateTime.utc().plus(length).toISO() };
    return apply(targets, "snoozed", (path) =>
      api.POST("/api/v2/stacks/{id}/mark-snoozed", { params: { path, query } }),
    );
  }

  async function remove() {
    const id = stacks.map((stack) => stack.id);
    const deleted = await bodyOf(api.DELETE("/api/v2/stacks/{id}", { params: { path: { id } } }));
    asking.delete = false;
    tell(`${counted(deleted.ids.length, "stack")} deleted.`);
    onchanged?.(id);
    ondeleted?.();
    void refresh("stacks");
  }
</script>

<svelte:window
  onkeydown={shortcuts({
    f: () => fix(forKeys),
    s: () => snooze(forKeys, { days: 1 }),
    i: () => set(forKeys, "ignored"),
    r: () => set(forKeys, "open"),
  })}
/>

{#if stacks.length > 0}
  <button class="primary" onclick={() => fix(stacks)}>Mark fixed</button>
  <button onclick={() => set(stacks, "ignored")}>Ignore</button>
  {#if stacks.some((stack) => statusOf(stack) !== "open")}<button
      onclick={() => set(stacks, "open")}
    >
      Reopen
    </button>{/if}
  <Menu label="More">
    {#each Object.entries(SNOOZES) as [name, length] (name)}
      <button onclick={() => snooze(stacks, length)}>Snooze for {name}</button>
    {/each}
    <button onclick={() => (asking.release = true)}>Fixed in a release…</button>
    <button onclick={() => (asking.discard = true)}>Discard new events…</button>
    {#if project.allows("admin")}
      <button class="danger" onclick={() => (asking.delete = true)}>Delete…</button>
    {/if}
  </Menu>
{/if}

<Dialog title="Fixed in a release" bind:open={asking.release}>
  <Form label="Mark fixed" action={(entered: Entered) => fix(stacks, entered.text("release"))}>
    <Field
      label="Release"
      name="release"
      required
      hint="Only an event of this release, or of a later one, is then a regression."
    />
  </Form>
</Dialog>
<Dialog
  title="Discard the new events of {counted(stacks.length, 'stack')}?"
  bind:open={asking.discard}
>
  <Form danger label="Discard" action={() => set(stacks, "discarded")}>
    <p>Until you reopen a stack, its events are dropped for good and count nowhere.</p>
  </Form>
</Dialog>
<Dialog title="Delete {counted(stacks.length, 'stack')}?" bind:open={asking.delete}>
  <Form danger label="Delete" action={remove}>
    <p>The events go too. This cannot be undone.</p>
  </Form>
</Dialog>

<!-- @component The buttons and keys that change stacks. -->
<script lang="ts">
  import { DateTime, type DurationLike } from "luxon";
  import { refresh } from "../api/cache";
  import { api, bodyOf } from "../api/client";
  import { counted } from "../format/numbers";
  import { shortcuts } from "../navigation/shortcuts";
  import { openProject } from "../shell/project";
  import Dialog from "../ui/Dialog.svelte";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import Menu from "../ui/Menu.svelte";
  import { tell } from "../ui/toasts.svelte";
  import { changeStatus, type Triaged } from "./statuses.svelte";

  interface Props {
    ids: string[];
    /** What the keys change, if that is not `ids`. */
    keyIds?: string[];
    /** Whether any of them is not open. */
    reopens: boolean;
    onchanged?: (ids: string[]) => void;
    ondeleted?: () => void;
  }

  const { ids, keyIds = ids, reopens, onchanged, ondeleted }: Props = $props();
  const project = openProject();
  const SNOOZES = { "an hour": { hours: 1 }, "a day": { days: 1 }, "a week": { weeks: 1 } };
  const asking = $state({ release: false, discard: false, delete: false });

  async function apply(
    id: string[],
    status: Triaged["status"],
    send: Parameters<typeof changeStatus>[2],
  ) {
    asking.release = asking.discard = false;
    if (id.length > 0 && (await changeStatus(id, status, send))) onchanged?.(id);
  }

  function set(id: string[], status: "open" | "ignored" | "discarded") {
    const params = { path: { id }, query: { status } };
    return apply(id, status, () =>
      bodyOf(api.POST("/api/v2/stacks/{id}/change-status", { params })),
    );
  }

  function fix(id: string[], version?: string) {
    const params = { path: { id }, query: { version } };
    return apply(id, "fixed", () => bodyOf(api.POST("/api/v2/stacks/{id}/mark-fixed", { params })));
  }

  function snooze(id: string[], length: DurationLike) {
    const params = { path: { id }, query: { snoozeUntilUtc: DateTime.utc().plus(length).toISO() } };
    return apply(id, "snoozed", () =>
      bodyOf(api.POST("/api/v2/stacks/{id}/mark-snoozed", { params })),
    );
  }

  async function remove() {
    const id = ids;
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
    f: () => fix(keyIds),
    s: () => snooze(keyIds, { days: 1 }),
    i: () => set(keyIds, "ignored"),
    r: () => set(keyIds, "open"),
  })}
/>

{#if ids.length > 0}
  <button class="primary" onclick={() => fix(ids)}>Mark fixed</button>
  <button onclick={() => set(ids, "ignored")}>Ignore</button>
  {#if reopens}<button onclick={() => set(ids, "open")}>Reopen</button>{/if}
  <Menu label="More">
    {#each Object.entries(SNOOZES) as [name, length] (name)}
      <button onclick={() => snooze(ids, length)}>Snooze for {name}</button>
    {/each}
    <button onclick={() => (asking.release = true)}>Fixed in a release…</button>
    <button onclick={() => (asking.discard = true)}>Discard new events…</button>
    {#if project.allows("admin")}
      <button class="danger" onclick={() => (asking.delete = true)}>Delete…</button>
    {/if}
  </Menu>
{/if}

<Dialog title="Fixed in a release" bind:open={asking.release}>
  <Form label="Mark fixed" action={(entered: Entered) => fix(ids, entered.text("release"))}>
    <Field
      label="Release"
      name="release"
      required
      hint="Only an event of this release, or of a later one, is then a regression."
    />
  </Form>
</Dialog>
<Dialog
  title="Discard the new events of {counted(ids.length, 'stack')}?"
  bind:open={asking.discard}
>
  <Form danger label="Discard" action={() => set(ids, "discarded")}>
    <p>Until you reopen a stack, its events are dropped for good and count nowhere.</p>
  </Form>
</Dialog>
<Dialog title="Delete {counted(ids.length, 'stack')}?" bind:open={asking.delete}>
  <Form danger label="Delete" action={remove}>
    <p>The events go too. This cannot be undone.</p>
  </Form>
</Dialog>

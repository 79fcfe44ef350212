<!-- @component A page's saved views as tabs, and beside its filter the means to save another. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { refresh } from "../api/cache";
  import { api } from "../api/client";
  import { read } from "../api/reads";
  import type { Schema } from "../api/types";
  import { address, PAGING } from "../navigation/address.svelte";
  import { applyDrafts } from "../navigation/drafts";
  import { openProject } from "../shell/project";
  import { bodyFor, type Edit } from "../ui/EditForm.svelte";
  import EditPrompt from "../ui/EditPrompt.svelte";
  import Field from "../ui/Field.svelte";
  import type { Entered } from "../ui/Form.svelte";
  import NameField from "../ui/NameField.svelte";
  import Prompt from "../ui/Prompt.svelte";
  import Tabs from "../ui/Tabs.svelte";

  type View = Schema["View"];

  interface Props {
    page: View["page"];
    /** What the page takes for the values that its address lacks. */
    defaults: Record<string, string>;
    children: Snippet;
  }

  const { page, defaults, children }: Props = $props();
  const project = openProject();
  const ONE = "/api/v2/projects/{project}/views/{id}";

  const all = read("settings", "/api/v2/projects/{project}/views", () => ({ path: project.path }));
  const views = $derived(all.data?.filter((view) => view.page === page) ?? []);
  // Of two that fit, the later one is what the viewer has just saved.
  const current = $derived(views.findLast(isOnScreen));

  function spelt(query: URLSearchParams, ignored: string[]): string {
    const implied = Object.entries(defaults).filter(([name]) => !query.has(name));
    const values = [...query, ...implied].filter(([name]) => !ignored.includes(name));
    return new URLSearchParams(values.sort(([a], [b]) => a.localeCompare(b))).toString();
  }

  /** A view that names no time holds for any. */
  function isOnScreen(view: View): boolean {
    const saved = new URLSearchParams(view.query);
    const ignored = saved.has("time") ? PAGING : [...PAGING, "time"];
    return spelt(saved, ignored) === spelt(address.query, ignored);
  }

  async function save(entered: Entered) {
    applyDrafts();
    const query = spelt(address.query, entered.text("with_time") ? PAGING : [...PAGING, "time"]);
    const body = { page, query, name: entered.text("name"), shared: !!entered.text("shared") };
    await api.POST("/api/v2/projects/{project}/views", { params: { path: project.path }, body });
    await refresh("settings");
  }

  async function rename({ id }: View, edit: Edit<View>) {
    const params = { path: { ...project.path, id } };
    await api.PATCH(ONE, { params, body: bodyFor(edit) });
    await refresh("settings");
  }

  async function remove({ id }: View) {
    await api.DELETE(ONE, { params: { path: { ...project.path, id } } });
    await refresh("settings");
  }
</script>

{#if views.length > 0}<div class="row">
    <Tabs
      label="Saved views"
      tabs={views.map((view) => ({
        label: view.name,
        href: project.link(page, {}, view.query),
        current: view === current,
      }))}
    />
    <span class="row actions small">
      {#if current && (!current.shared || project.allows("member"))}
        {#key current.id}
          <EditPrompt
            button="Rename"
            title="Rename the view"
            stored={current}
            valuesIn={(entered) => ({ name: entered.text("name") })}
            save={(edit) => rename(current, edit)}
          >
            {#snippet children({ name })}
              <NameField kind="view" among={views} id={current.id} value={name} />
            {/snippet}
          </EditPrompt>
        {/key}
        <Prompt
          quiet
          danger
          button="Delete view"
          title="Delete {current.name}?"
          action={() => remove(current)}
        >
          <p>{current.shared ? "Everyone in the project loses it." : "Only you have it."}</p>
        </Prompt>{/if}
    </span>
  </div>{/if}
<div class="filter">
  <div class="column grow">{@render children()}</div>
  <Prompt button="Save view" title="Save this view" confirm="Save" action={save}>
    <NameField kind="view" among={views} />
    <Field label="Keep the time range" name="with_time" type="checkbox" value="on" />
    {#if project.allows("member")}
      <Field label="Share with the project" name="shared" type="checkbox" value="on" />
    {/if}
  </Prompt>
</div>

<style>
  .filter {
    display: flex;
    align-items: start;
    gap: 0.5rem;
  }

  .filter > :global(button) {
    min-height: 2.4rem;
  }
  .actions {
    gap: 0;
    margin-left: auto;
  }

  .actions > :global(button.danger:not(:hover)) {
    color: var(--muted);
  }
</style>

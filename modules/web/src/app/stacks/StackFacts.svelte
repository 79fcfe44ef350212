<script lang="ts">
  import { refresh } from "../api/cache";
  import { api } from "../api/client";
  import type { Schema } from "../api/types";
  import { exactTime } from "../format/times";
  import { openProject } from "../shell/project";
  import Facts from "../ui/Facts.svelte";
  import Field from "../ui/Field.svelte";
  import Panel from "../ui/Panel.svelte";
  import Prompt from "../ui/Prompt.svelte";
  import { attempt } from "../ui/toasts.svelte";

  const { stack }: { stack: Schema["Stack"] } = $props();
  const project = openProject();
  const when = (time?: string) => time && exactTime(time, project.zone);

  async function changeLinks(change: "add-link" | "remove-link", value: string) {
    const params = { path: { id: [stack.id] } };
    await api.POST(`/api/v2/stacks/{id}/${change}`, { params, body: { value } });
    await refresh("stacks");
  }
</script>

<Panel title="History">
  {#snippet controls()}
    {#if project.allows("member")}
      <Prompt
        quiet
        button="Add a link"
        title="Link to a ticket or a commit"
        action={(entered) => changeLinks("add-link", entered.text("url"))}
      >
        <Field label="URL" name="url" type="url" required />
      </Prompt>
    {/if}
  {/snippet}
  <div class="small">
    <Facts
      facts={{
        "First seen": when(stack.first_occurrence),
        "Last seen": when(stack.last_occurrence),
        "First release": stack.first_release,
        "Last release": stack.last_release,
        Fixed: when(stack.date_fixed),
        "Fixed in": stack.fixed_in_version,
        "Snoozed until": when(stack.snooze_until_utc),
      }}
    />
  </div>
  {#each stack.references as url (url)}
    <div class="row">
      <a class="grow clipped" href={url} target="_blank" rel="noreferrer">{url}</a>
      {#if project.allows("member")}
        <button
          class="quiet"
          aria-label="Remove {url}"
          onclick={() => attempt(() => changeLinks("remove-link", url))}
        >
          ✕
        </button>
      {/if}
    </div>
  {/each}
</Panel>

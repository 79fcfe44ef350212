<script lang="ts">
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { openProject } from "../../shell/project";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";

  const GOALS = "/api/v2/projects/{project}/goals";
  const project = openProject();
  const goals = read("settings", GOALS, () => ({ path: project.path }));

  function add(entered: Entered) {
    const [event, page, value] = ["event", "page", "value"].map(
      (name) => entered.text(name) || undefined,
    );
    const body = { name: entered.text("name"), event, page, value };
    return saved(api.POST(GOALS, { params: { path: project.path }, body }));
  }

  function remove(goal: string) {
    return saved(
      api.DELETE(`${GOALS}/{goal}`, { params: { path: { ...project.path, goal } } }),
      "Deleted.",
    );
  }

  function describe({ id = "", name, event, page, value }: Schema["Goal"]) {
    const about = [
      event === "pageview" ? "A page view" : `The event “${event}”`,
      page && `on ${page}`,
      value && `adding up “${value}”`,
    ];
    return { key: id, name, about: about.filter(Boolean).join(" ") };
  }
</script>

<Panel
  title="Goals"
  about="A goal applies to all history. Impact compares by the first, unless another is chosen."
  flush
>
  {#snippet controls()}
    {#if project.allows("member")}
      <Prompt button="Add a goal" title="Add a goal" confirm="Add" action={add}>
        <Field label="Name" name="name" required />
        <Field label="Event" name="event" hint="Such as purchase. Give an event, a page or both." />
        <Field label="Page" name="page" hint="Such as /thanks/*" />
        <Field label="Value to add up" name="value" hint="Optional, such as amount." />
      </Prompt>
    {/if}
  {/snippet}
  <Loaded read={goals}>
    {#snippet children(items)}
      <Listing {items} {describe} empty="No goals yet">
        {#snippet controls({ id, name })}
          {#if id && project.allows("member")}
            <Prompt quiet danger button="Delete" title="Delete {name}?" action={() => remove(id)}>
              <p>Its events stay.</p>
            </Prompt>
          {/if}
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>

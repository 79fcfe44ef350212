<script lang="ts">
  import { refresh } from "../../api/cache";
  import { api, bodyOf } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { address, change, here } from "../../navigation/address.svelte";
  import { openProject } from "../../shell/project";
  import { bodyFor } from "../../ui/EditForm.svelte";
  import EditPrompt from "../../ui/EditPrompt.svelte";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import NameField from "../../ui/NameField.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { attempt, tell, warn } from "../../ui/toasts.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";
  import Secret from "../Secret.svelte";
  import Deliveries from "./Deliveries.svelte";
  import WebhookHealth from "./WebhookHealth.svelte";

  type Webhook = Schema["Webhook"];

  const WEBHOOKS = "/api/v2/projects/{project}/webhooks";
  const FORMATS: Record<Webhook["format"], string> = { json: "JSON", slack: "Slack" };
  const EVENTS: Record<Schema["WebhookEvent"], string> = {
    stack_created: "New stacks",
    stack_regressed: "Regressions",
  };

  const project = openProject();
  const webhooks = read("settings", WEBHOOKS, () => ({ path: project.path }), {
    again: () => 10_000,
  });
  const logged = $derived(webhooks.data?.find(({ id }) => id === address.get("log")));
  let created = $state.raw<Webhook>();

  function bodyIn(entered: Entered) {
    const events = entered.all("events") as Webhook["events"];
    if (events.length === 0) throw new Error("Choose new stacks, regressions or both.");
    return {
      name: entered.text("name"),
      url: entered.text("url"),
      format: entered.text("format") as Webhook["format"],
      events,
      max_per_hour: Number(entered.text("max_per_hour")),
      enabled: !!entered.text("enabled"),
    };
  }

  async function add(entered: Entered) {
    created = await saved(
      bodyOf(api.POST(WEBHOOKS, { params: { path: project.path }, body: bodyIn(entered) })),
    );
  }

  async function test(id: string) {
    const { state, error } = await bodyOf(
      api.POST(`${WEBHOOKS}/{id}/test`, { params: { path: { ...project.path, id } } }),
    );
    if (state === "delivered") tell("The test was delivered.");
    else warn(`The test was not delivered. ${error}`);
    change({ log: id });
    await refresh("settings");
  }

  /** Only the host, since the path of a chat's webhook is its password. */
  function describe({ id, name, url, format, events }: Webhook) {
    const host = url.split("/")[2];
    return {
      key: id,
      name,
      about: `${events.map((event) => EVENTS[event]).join(", ")} · as ${FORMATS[format]} to ${host}`,
    };
  }
</script>

{#snippet details(webhook?: Webhook)}
  <NameField kind="webhook" among={webhooks.data} id={webhook?.id} value={webhook?.name} />
  <Field label="URL" name="url" type="url" value={webhook?.url} required />
  <Field label="Format" name="format" options={FORMATS} value={webhook?.format} />
  {#each Object.entries(EVENTS) as [value, label] (value)}
    <Field
      {label}
      {value}
      name="events"
      type="checkbox"
      checked={webhook?.events.some((event) => event === value) ?? true}
    />
  {/each}
  <Field
    label="Most in an hour"
    name="max_per_hour"
    type="number"
    min="1"
    max="1000"
    value={webhook?.max_per_hour ?? 60}
    required
    hint="Further alerts are held back, and the next message counts them."
  />
  <Field
    label="Enabled"
    name="enabled"
    type="checkbox"
    value="on"
    checked={webhook?.enabled ?? true}
  />
{/snippet}

{#if created?.secret && created.format === "json"}
  {#key created}
    <Secret
      title="The secret of {created.name}"
      about="It signs each message. Copy it now: it is not shown again."
      text={created.secret}
      name="secret"
      ownerId={created.id}
      owners={webhooks}
    />
  {/key}
{/if}

<Panel
  title="Webhooks"
  about="Each is told of new stacks and regressions. A failed delivery is tried again."
  flush
>
  {#snippet controls()}
    <Prompt button="Add a webhook" title="Add a webhook" confirm="Add" action={add}>
      {@render details()}
    </Prompt>
  {/snippet}
  <Loaded read={webhooks}>
    {#snippet children(items)}
      <Listing {items} {describe} empty="No webhooks yet">
        {#snippet remarks(webhook)}<WebhookHealth {webhook} />{/snippet}
        {#snippet controls(webhook)}
          {const params = $derived({ path: { ...project.path, id: webhook.id } })}
          <button class="quiet" onclick={() => attempt(() => test(webhook.id))}>Test</button>
          <a class="button quiet" href={here({ log: webhook.id })}>Log</a>
          <EditPrompt
            button="Edit"
            title="Edit {webhook.name}"
            stored={webhook}
            valuesIn={bodyIn}
            save={(edit) => saved(api.PATCH(`${WEBHOOKS}/{id}`, { params, body: bodyFor(edit) }))}
          >
            {#snippet children(shown)}{@render details(shown)}{/snippet}
          </EditPrompt>
          <Prompt
            quiet
            danger
            button="Delete"
            title="Delete {webhook.name}?"
            action={() => saved(api.DELETE(`${WEBHOOKS}/{id}`, { params }), "Deleted.")}
          >
            <p>Its log goes too, and so do the alerts that still wait for it.</p>
          </Prompt>
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>

{#if logged}
  {#key logged.id}<Deliveries webhook={logged} />{/key}
{/if}

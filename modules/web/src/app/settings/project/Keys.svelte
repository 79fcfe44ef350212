<script lang="ts">
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import { openProject } from "../../shell/project";
  import Copyable from "../../ui/Copyable.svelte";
  import EditForm, { bodyFor } from "../../ui/EditForm.svelte";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";

  const SUBMISSION = "/api/v2/projects/{project}/settings/submission";
  const KEYS = [
    {
      key: "key",
      name: "public key",
      title: "Public key",
      about: "It only sends events, so pages and apps may hold it.",
    },
    {
      key: "server_key",
      name: "server key",
      title: "Server key",
      about: "It also tracks and imports in a visitor's name. Keep it on your servers.",
    },
  ] as const;

  const project = openProject();
  const params = { path: project.path };
  const submission = read("settings", SUBMISSION, () => params);

  function replace(key: "key" | "server_key") {
    return saved(
      api.POST("/api/v2/projects/{project}/rotate-key", { params, body: { key } }),
      "The key is replaced.",
    );
  }

  const limitsIn = (entered: Entered) => ({
    allowed_origins: entered.list("allowed_origins"),
    key_events_per_minute: Number(entered.text("key_events_per_minute")),
  });
</script>

{#each KEYS as { key, name, title, about } (key)}
  <Panel {title} {about}>
    {#snippet controls()}
      <Prompt danger button="Replace" title="Replace the {name}?" action={() => replace(key)}>
        <p>Whatever still sends with the present one is refused at once.</p>
      </Prompt>
    {/snippet}
    <Copyable text={project.details[key] ?? ""} {name} />
    {#if key === "key"}<p class="muted small">As a DSN, for Sentry's SDKs:</p>
      <Copyable text={project.details.dsn ?? ""} name="DSN" />{/if}
  </Panel>
{/each}

<Panel title="Limits of the public key">
  <Loaded read={submission}>
    {#snippet children(stored)}
      <EditForm
        label="Save"
        {stored}
        valuesIn={limitsIn}
        save={(edit) => saved(api.PATCH(SUBMISSION, { params, body: bodyFor(edit) }))}
      >
        {#snippet children({ allowed_origins, key_events_per_minute })}
          <Field
            label="Allowed origins"
            name="allowed_origins"
            value={allowed_origins?.join(", ")}
            hint="With commas between them, such as https://shop.example, *.shop.example. None allows all."
          />
          <Field
            label="Events a minute"
            name="key_events_per_minute"
            type="number"
            min="1"
            value={key_events_per_minute}
            required
          />
        {/snippet}
      </EditForm>
    {/snippet}
  </Loaded>
</Panel>

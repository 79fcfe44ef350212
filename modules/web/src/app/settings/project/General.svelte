<script lang="ts">
  import { viewer } from "../../accounts/viewer.svelte";
  import { api, bodyOf } from "../../api/client";
  import { read } from "../../api/reads";
  import { counted } from "../../format/numbers";
  import { go, link } from "../../navigation/address.svelte";
  import { openProject } from "../../shell/project";
  import EditForm, { bodyFor, type Edit } from "../../ui/EditForm.svelte";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import NameField from "../../ui/NameField.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";
  import ZoneField from "../ZoneField.svelte";

  const RULES = "/api/v2/projects/{project}/analytics/rules";
  const project = openProject();
  const params = { path: project.path };
  const projects = read("settings", "/api/v2/projects", () => ({}));
  const rules = read("settings", RULES, () => params);

  function rename({ changed: { name = "" }, expected }: Edit<{ name: string }>) {
    return saved(api.PATCH("/api/v2/projects/{project}", { params, body: { name, expected } }));
  }

  function setZone(edit: Edit<{ time_zone: string }>) {
    return saved(api.PATCH(RULES, { params, body: bodyFor(edit) }));
  }

  async function erase(entered: Entered) {
    const erasure = api.POST("/api/v2/projects/{project}/erase", {
      params,
      body: { id: entered.secret("id") },
    });
    const { events, message } = await bodyOf(erasure);
    if (events === 0) throw new Error(message ?? "Nobody matched, so nothing was erased.");
    await saved(erasure, `Erased ${counted(events, "event")}.`);
    // The dialog stays open, because nothing else will show an erased address's ids again.
    if (message) throw new Error(message);
  }

  async function remove(entered: Entered) {
    if (entered.text("name") !== project.details.name)
      throw new Error("That is not the project's name.");
    await saved(api.DELETE("/api/v2/projects/{project}", { params }), "The project is deleted.");
    go(link(""), { replace: true });
  }
</script>

<!-- Two routes store these, so one form could be saved by half. -->
<Panel title="Project">
  <EditForm
    label="Save name"
    stored={{ name: project.details.name }}
    valuesIn={(entered) => ({ name: entered.text("name") })}
    save={rename}
  >
    {#snippet children({ name })}
      <NameField kind="project" among={projects.data} id={project.id} value={name} />
    {/snippet}
  </EditForm>
  {#if rules.data?.has_events}
    <Field
      label="Time zone"
      name="time_zone"
      value={project.zone}
      readonly
      hint="It is fixed, because the project has events."
    />
  {:else}
    <EditForm
      label="Save time zone"
      stored={{ time_zone: project.zone }}
      valuesIn={(entered) => ({ time_zone: entered.text("time_zone") })}
      save={setZone}
    >
      {#snippet children({ time_zone })}
        <ZoneField value={time_zone} />
      {/snippet}
    </EditForm>
  {/if}
</Panel>

<Panel title="Remove data" about="Neither can be undone.">
  <div class="row">
    <Prompt
      danger
      button="Erase a person"
      title="Erase a person's events"
      confirm="Erase"
      action={erase}
    >
      <Field
        label="Visitor id, user id or email address"
        name="id"
        required
        hint="Give an id exactly as it was sent. Totals stay as they are, and hold no names."
      />
    </Prompt>
    {#if viewer.account?.server_admin}
      <Prompt
        danger
        button="Delete the project"
        title="Delete {project.details.name} and all its data?"
        confirm="Delete"
        action={remove}
      >
        <Field label="Type its name to confirm" name="name" autocomplete="off" required />
      </Prompt>
    {/if}
  </div>
</Panel>

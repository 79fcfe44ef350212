<script lang="ts">
  import { viewer } from "../../accounts/viewer.svelte";
  import { api, bodyOf } from "../../api/client";
  import { counted } from "../../format/numbers";
  import { go, link } from "../../navigation/address.svelte";
  import { openProject } from "../../shell/project";
  import Field from "../../ui/Field.svelte";
  import Form, { type Entered } from "../../ui/Form.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";

  const project = openProject();
  const params = { path: project.path };

  async function save(entered: Entered) {
    if (entered.text("zone") !== project.zone) {
      const body = { time_zone: entered.text("zone") };
      await api.PATCH("/api/v2/projects/{project}/analytics/rules", { params, body });
    }
    await saved(
      api.PATCH("/api/v2/projects/{project}", { params, body: { name: entered.text("name") } }),
    );
  }

  async function erase(entered: Entered) {
    const erasure = api.POST("/api/v2/projects/{project}/erase", {
      params,
      body: { id: entered.secret("id") },
    });
    await saved(erasure, `Erased ${counted((await bodyOf(erasure)).events, "event")}.`);
  }

  async function remove(entered: Entered) {
    if (entered.text("name") !== project.details.name)
      throw new Error("That is not the project's name.");
    await saved(api.DELETE("/api/v2/projects/{project}", { params }), "The project is deleted.");
    go(link(""), { replace: true });
  }
</script>

<Panel title="Project">
  <Form label="Save" action={save}>
    <Field label="Name" name="name" value={project.details.name} required />
    <Field
      label="Time zone"
      name="zone"
      value={project.zone}
      suggestions={Intl.supportedValuesOf("timeZone")}
      required
      hint="It is fixed from the first event on."
    />
  </Form>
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
        label="Visitor id or user identity"
        name="id"
        required
        hint="Exactly as it was sent. Totals stay as they are, and hold no names."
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

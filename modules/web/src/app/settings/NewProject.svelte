<script lang="ts">
  import { refresh } from "../api/cache";
  import { api, bodyOf } from "../api/client";
  import { go, link } from "../navigation/address.svelte";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import Heading from "../ui/Heading.svelte";

  async function create(entered: Entered) {
    const body = { name: entered.text("name"), time_zone: entered.text("zone") };
    const { id } = await bodyOf(api.POST("/api/v2/projects", { body }));
    await refresh("settings");
    go(link(`projects/${id}/setup`));
  }
</script>

<Heading title="New project" />
<div class="card padded">
  <Form label="Create project" action={create}>
    <Field label="Name" name="name" required hint="One application or site." />
    <Field
      label="Time zone"
      name="zone"
      value={new Intl.DateTimeFormat().resolvedOptions().timeZone}
      suggestions={Intl.supportedValuesOf("timeZone")}
      required
      hint="Its days begin at midnight in this zone, which is fixed from the first event on."
    />
  </Form>
</div>

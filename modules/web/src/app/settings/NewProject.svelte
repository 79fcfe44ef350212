<script lang="ts">
  import { refresh } from "../api/cache";
  import { api, bodyOf } from "../api/client";
  import { read } from "../api/reads";
  import { go, link } from "../navigation/address.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import Heading from "../ui/Heading.svelte";
  import NameField from "../ui/NameField.svelte";
  import ZoneField from "./ZoneField.svelte";

  const projects = read("settings", "/api/v2/projects", () => ({}));

  async function create(entered: Entered) {
    const body = { name: entered.text("name"), time_zone: entered.text("time_zone") };
    const { id } = await bodyOf(api.POST("/api/v2/projects", { body }));
    await refresh("settings");
    go(link(`projects/${id}/setup`));
  }
</script>

<Heading title="New project" />
<div class="card padded">
  <Form label="Create project" action={create}>
    <NameField kind="project" among={projects.data} hint="One application or site." />
    <ZoneField />
  </Form>
</div>

<script lang="ts">
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import { openProject } from "../../shell/project";
  import type { Entered } from "../../ui/Form.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";
  import ChoiceOrOwn, { choiceIn } from "./ChoiceOrOwn.svelte";
  import { CUSTOM_PREFIX, dimensionInWords, EVENT_KINDS } from "./rollup-words";

  const OWN_DIMENSION = {
    choice: "One of your own…",
    label: "Name of the dimension",
    hint: "As your events send it, such as plan.",
  };
  const OWN_EVENTS = {
    choice: "Your own events…",
    label: "Names of the events",
    hint: "With commas between them, such as signup, purchase.",
  };

  const project = openProject();
  const fields = read("settings", "/api/v2/fields", () => ({}));
  // The other kinds are computed from an event's time, or stand for the sender's own names.
  const stored = $derived(fields.data?.analytics.filter(({ kind }) => kind === "exact") ?? []);
  const dimensions = $derived(
    Object.fromEntries(stored.map(({ name }) => [name, dimensionInWords(name)])),
  );
  const optional = $derived({ "": "Nothing more", ...dimensions });

  function add(entered: Entered) {
    const dimensionIn = (name: string) => choiceIn(entered, name, CUSTOM_PREFIX);
    const body = {
      dimension: dimensionIn("dimension"),
      group_by: ["first", "second", "third"].map(dimensionIn).filter(Boolean),
      events: choiceIn(entered, "events")
        .split(/\s*,\s*/)
        .filter(Boolean),
    };
    const params = { path: project.path };
    return saved(
      api.POST("/api/v2/projects/{project}/analytics/indexes", { params, body }),
      "The index is added.",
    );
  }
</script>

<Prompt button="Add an index" title="Add a rollup index" confirm="Add" action={add}>
  <ChoiceOrOwn
    label="Filtered by"
    name="dimension"
    options={dimensions}
    value="source"
    own={OWN_DIMENSION}
  />
  <ChoiceOrOwn
    label="Grouped by"
    name="first"
    options={dimensions}
    value="country"
    own={OWN_DIMENSION}
  />
  <ChoiceOrOwn label="Then by" name="second" options={optional} own={OWN_DIMENSION} />
  <ChoiceOrOwn label="And then by" name="third" options={optional} own={OWN_DIMENSION} />
  <ChoiceOrOwn
    label="Events"
    name="events"
    options={{ "": "All events", ...Object.fromEntries(EVENT_KINDS) }}
    own={OWN_EVENTS}
  />
</Prompt>

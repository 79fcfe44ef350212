<script lang="ts">
  import { readLinked } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { counted } from "../../format/numbers";
  import { exactTime } from "../../format/times";
  import { address } from "../../navigation/address.svelte";
  import { openProject } from "../../shell/project";
  import CursorPager from "../../ui/CursorPager.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Listing from "../Listing.svelte";

  const { webhook }: { webhook: Schema["Webhook"] } = $props();
  const EVENTS = { stack_created: "New", stack_regressed: "Regressed", test: "Test" };
  const TONES = { delivered: "good", failed: "bad", pending: "warn", throttled: "" };

  const project = openProject();
  const deliveries = readLinked(
    "settings",
    "/api/v2/projects/{project}/webhooks/{id}/deliveries",
    () => ({
      path: { ...project.path, id: webhook.id },
      query: { limit: 25, after: address.get("after") },
    }),
    { again: () => 5_000 },
  );

  function describe(delivery: Schema["Delivery"]) {
    const { id, event, title, created_utc, attempts, response_status, error, next_attempt_utc } =
      delivery;
    const about = [
      EVENTS[event],
      exactTime(created_utc, project.zone),
      attempts > 1 && counted(attempts, "attempt"),
      error ?? (response_status && `Status ${response_status}`),
      next_attempt_utc && `Next at ${exactTime(next_attempt_utc, project.zone)}`,
    ];
    return { key: id, name: title, about: about.filter(Boolean).join(" · ") };
  }
</script>

<Panel title="Deliveries to {webhook.name}" flush>
  <Loaded read={deliveries}>
    {#snippet children({ body })}
      <Listing items={body} {describe} empty="Nothing has been sent yet">
        {#snippet controls({ state, stack_id })}
          {#if stack_id}<a class="button quiet" href={project.link(`stacks/${stack_id}`)}>
              Stack
            </a>{/if}
          <span class={["badge", TONES[state]]}>{state}</span>
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>
<CursorPager list={deliveries} />

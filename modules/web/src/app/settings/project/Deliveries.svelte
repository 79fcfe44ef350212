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
  const EVENTS = { stack_created: "New stack", stack_regressed: "Regression", test: "Test" };
  const STATES = {
    delivered: { label: "delivered", tone: "good" },
    failed: { label: "failed", tone: "bad" },
    pending: { label: "waiting", tone: "warn" },
    throttled: { label: "held back", tone: "" },
  };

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
    const { id, event, title, created_utc, attempts, error, next_attempt_utc } = delivery;
    const about = [
      EVENTS[event],
      exactTime(created_utc, project.zone),
      attempts > 1 && counted(attempts, "attempt"),
      error?.replace(/\.$/, ""),
      next_attempt_utc && `Next at ${exactTime(next_attempt_utc, project.zone)}`,
    ];
    const href = delivery.stack_id && project.link(`stacks/${delivery.stack_id}`);
    return { key: id, name: title, about: about.filter(Boolean).join(" · "), href };
  }
</script>

<Panel title="Deliveries to {webhook.name}" flush>
  <Loaded read={deliveries}>
    {#snippet children({ body })}
      <Listing items={body} {describe} empty="Nothing has been sent yet">
        {#snippet controls({ state })}
          <span class={["badge", STATES[state].tone]}>{STATES[state].label}</span>
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>
<CursorPager list={deliveries} />

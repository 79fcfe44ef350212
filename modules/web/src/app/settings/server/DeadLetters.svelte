<script lang="ts">
  import { api, bodyOf } from "../../api/client";
  import { readLinked } from "../../api/reads";
  import { count } from "../../format/numbers";
  import { exactTime } from "../../format/times";
  import { address } from "../../navigation/address.svelte";
  import CursorPager from "../../ui/CursorPager.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import { attempt } from "../../ui/toasts.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";

  const letters = readLinked(
    "settings",
    "/api/v2/admin/dead-letters",
    () => ({ query: { after: address.get("after") } }),
    { again: () => 10_000 },
  );

  async function replay(ids?: string[]) {
    const replayed = bodyOf(api.POST("/api/v2/admin/dead-letters/replay", { body: { ids } }));
    const { indexed, failed } = await replayed;
    await saved(replayed, `${count(indexed)} indexed, ${count(failed)} refused again.`);
  }
</script>

<Panel
  title="Dead letters"
  about="Events that are counted, but that the index refused. Mend the cause, then replay them."
  flush
>
  {#snippet controls()}
    <button disabled={!letters.data?.body.length} onclick={() => attempt(() => replay())}>
      Replay all
    </button>
  {/snippet}
  <Loaded read={letters}>
    {#snippet children({ body })}
      <Listing
        items={body}
        empty="There are none"
        describe={({ id, reason, event_id, project_id, failed_utc }) => ({
          key: id,
          name: reason,
          about: `Event ${event_id} of project ${project_id} · ${exactTime(failed_utc, "local")}`,
        })}
      >
        {#snippet controls({ id })}
          <button class="quiet" onclick={() => attempt(() => replay([id]))}>Replay</button>
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>
{#if letters.data?.links.next || address.get("after")}<CursorPager list={letters} />{/if}

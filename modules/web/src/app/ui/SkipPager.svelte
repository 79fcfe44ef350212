<!-- @component Pages a list of analytics rows by `skip`. -->
<script lang="ts" module>
  import { address, here } from "../navigation/address.svelte";

  export function skipped(): number {
    return Number(address.get("skip") ?? 0);
  }
</script>

<script lang="ts">
  import { counted } from "../format/numbers";
  import Steps from "./Steps.svelte";

  const { total, size, noun }: { total: number; size: number; noun: string } = $props();
  const at = (skip: number) => here({ skip: skip > 0 ? String(skip) : undefined });
</script>

<div class="row">
  <span class="grow muted small">{counted(total, noun)}</span>
  {#if total > size || skipped() > 0}<Steps
      label="Pages"
      previous={skipped() > 0 ? at(skipped() - size) : undefined}
      next={skipped() + size < total ? at(skipped() + size) : undefined}
    />{/if}
</div>

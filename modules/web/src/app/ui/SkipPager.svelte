<!-- @component Pages a list of analytics rows by `skip`. -->
<script lang="ts" module>
  import { address, go, here } from "../navigation/address.svelte";

  export function skipped(): number {
    return Number(address.get("skip") ?? 0);
  }
</script>

<script lang="ts">
  import type { Read } from "../api/reads";
  import { counted } from "../format/numbers";
  import Steps from "./Steps.svelte";

  interface Props {
    list: Read<{ total_rows: number }>;
    size: number;
    noun: string;
  }

  const { list, size, noun }: Props = $props();
  const total = $derived(list.data?.total_rows ?? 0);
  const at = (skip: number) => here({ skip: skip > 0 ? String(skip) : undefined });

  $effect(() => {
    if (list.isSuccess && !list.isFetching && skipped() > 0 && skipped() >= total)
      go(at((Math.ceil(total / size) - 1) * size), { replace: true });
  });
</script>

<div class="row">
  <span class="grow muted small">{counted(total, noun)}</span>
  {#if total > size || skipped() > 0}<Steps
      label="Pages"
      previous={skipped() > 0 ? at(skipped() - size) : undefined}
      next={skipped() + size < total ? at(skipped() + size) : undefined}
    />{/if}
</div>

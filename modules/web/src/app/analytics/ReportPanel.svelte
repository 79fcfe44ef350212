<!-- @component One of several related reports, as the address chooses. -->
<script lang="ts">
  import { address, here } from "../navigation/address.svelte";
  import Panel from "../ui/Panel.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import type { PanelOfReports } from "./panels";
  import ReportRows from "./ReportRows.svelte";

  const { panel, hadTraffic }: { panel: PanelOfReports; hadTraffic: boolean } = $props();
  const reports = $derived(Object.entries(panel.reports));
  const report = $derived(
    (reports.find(([key]) => key === address.get(panel.name)) ?? reports[0])?.[1],
  );
</script>

<Panel title={panel.title} flush>
  {#snippet controls()}
    <Tabs
      small
      label="{panel.title} by"
      tabs={reports.map(([key, each]) => ({
        label: each.label,
        href: here({ [panel.name]: key }),
        current: each === report,
      }))}
    />
  {/snippet}
  {#if report}
    {#key report}<ReportRows {report} panelName={panel.name} {hadTraffic} />{/key}
  {/if}
</Panel>

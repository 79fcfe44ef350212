<script lang="ts" module>
  export const browserZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
</script>

<script lang="ts">
  import Field from "../ui/Field.svelte";

  const { value = browserZone }: { value?: string } = $props();
</script>

<Field
  label="Time zone"
  name="time_zone"
  {value}
  suggestions={[browserZone, ...Intl.supportedValuesOf("timeZone")]}
  required
  hint="The project's days begin at midnight in this zone, which is fixed from the first event on."
/>

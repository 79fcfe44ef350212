<!-- @component A list whose last choice asks for a name of the viewer's own. -->
<script lang="ts" module>
  import type { Entered } from "../../ui/Form.svelte";

  const OWN = "own";

  /** Gives the value that was chosen, or else the typed name after a prefix. */
  export function choiceIn(entered: Entered, name: string, prefix = ""): string {
    const chosen = entered.text(name);
    return chosen === OWN ? prefix + entered.text(`own_${name}`) : chosen;
  }
</script>

<script lang="ts">
  import Field from "../../ui/Field.svelte";

  interface Props {
    label: string;
    name: string;
    /** Labels by value. */
    options: Record<string, string>;
    value?: string;
    own: { choice: string; label: string; hint: string };
  }

  const { label, name, options, value, own }: Props = $props();
  let chosen = $state<string>();
</script>

<div onchange={({ target }) => (chosen = (target as HTMLSelectElement).value)}>
  <Field {label} {name} {value} options={{ ...options, [OWN]: own.choice }} />
</div>
{#if chosen === OWN}
  <Field label={own.label} name="own_{name}" hint={own.hint} required />
{/if}

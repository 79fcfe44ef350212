<!-- @component A labelled control: a list with `options`, a text area with `rows`, else an input. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  interface Props extends HTMLInputAttributes {
    label: string;
    name: string;
    hint?: string;
    /** Labels by value. */
    options?: Record<string, string>;
    rows?: number;
    suggestions?: string[];
  }

  const { label, name, hint, options, rows, suggestions, value, ...attributes }: Props = $props();
  const id = $props.id();
  const common = $derived({ id, name, "aria-describedby": hint && `${id}-hint` });
  // A list is set anew whenever what it depends on changes, which would undo the viewer's choice.
  const chosen = $derived(
    options && (Object.hasOwn(options, value) ? value : Object.keys(options)[0]),
  );
</script>

<div class={{ ticked: attributes.type === "checkbox" }}>
  <label for={id}>{label}</label>
  {#if options}
    <select {...common} value={chosen}>
      {#each Object.entries(options) as [key, text] (key)}
        <option value={key}>{text}</option>
      {/each}
    </select>
  {:else if rows}
    <textarea {...common} {rows} {value} spellcheck="false"></textarea>
  {:else}
    <input {...common} {value} list={suggestions && `${id}-list`} {...attributes} />
  {/if}
  {#if suggestions}
    <datalist id="{id}-list">
      {#each new Set(suggestions) as suggestion (suggestion)}
        <option value={suggestion}></option>
      {/each}
    </datalist>
  {/if}
  {#if hint}<p id="{id}-hint" class="muted small">{hint}</p>{/if}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.2rem;
    max-width: 32rem;
  }

  label {
    font-weight: 500;
  }

  .ticked {
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 0 0.5rem;
  }

  .ticked input {
    order: -1;
  }

  .ticked p {
    grid-column: 2;
  }
</style>

<!-- @component The page's `filter`, with completion, and the server's objection at its position. -->
<script lang="ts">
  import { tick } from "svelte";
  import { isFilterFault } from "../api/failure";
  import { read } from "../api/reads";
  import type { Schema } from "../api/types";
  import { change } from "../navigation/address.svelte";
  import { shortcuts } from "../navigation/shortcuts";
  import { complete, type Completion } from "./completion";

  interface Props {
    value: string;
    fields: keyof Schema["Fields"];
    example: string;
    /** Of the read that used the filter. */
    error: unknown;
    warning?: string;
    /** Where the value begins in the filter that was sent. */
    offset?: number;
    /** Makes the page's filter from what was typed, if the box holds only a part of it. */
    toFilter?: (typed: string) => string;
  }

  const {
    value,
    fields,
    example,
    error,
    warning,
    offset = 0,
    toFilter = (typed) => typed,
  }: Props = $props();
  const id = $props.id();
  const known = read("settings", "/api/v2/fields", () => ({}));

  let input: HTMLInputElement;
  // Through a derived text, so that a change elsewhere in the address leaves the draft alone.
  const applied = $derived(value);
  let draft = $derived(applied);
  let offered = $state.raw<Completion[]>([]);
  let highlighted = $state(-1);

  const fault = $derived(isFilterFault(error) ? error : undefined);
  const position = $derived(
    fault?.problem?.position === undefined
      ? undefined
      : Math.max(0, Math.min(value.length, fault.problem.position - offset)),
  );

  function offer() {
    offered = complete(input.value, input.selectionStart ?? 0, known.data?.[fields] ?? []);
    highlighted = -1;
  }

  async function take(completion: Completion) {
    draft = completion.text;
    await tick();
    input.setSelectionRange(completion.caret, completion.caret);
    if (completion.text[completion.caret - 1] === " ") offered = [];
    else offer();
  }

  function onkeydown(event: KeyboardEvent) {
    const chosen = offered[highlighted];
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (offered.length === 0) offer();
      const from = event.key === "ArrowDown" ? highlighted + 1 : Math.max(highlighted, 0) - 1;
      highlighted = (from + offered.length) % Math.max(offered.length, 1);
    } else if (chosen && (event.key === "Enter" || event.key === "Tab")) {
      void take(chosen);
    } else if (event.key === "Escape") {
      if (offered.length === 0) input.blur();
      offered = [];
    } else {
      return;
    }
    event.preventDefault();
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    offered = [];
    change({ filter: toFilter(draft.trim()) });
    draft = applied;
  }
</script>

<svelte:window onkeydown={shortcuts({ "/": () => input.focus() })} />

<form role="search" data-draft {onsubmit}>
  <input
    bind:this={input}
    bind:value={draft}
    role="combobox"
    aria-label="Filter"
    aria-autocomplete="list"
    aria-controls="{id}-list"
    aria-expanded={offered.length > 0}
    aria-activedescendant={offered[highlighted] && `${id}-${highlighted}`}
    aria-invalid={fault !== undefined}
    aria-describedby={fault && `${id}-fault`}
    placeholder="Filter, such as {example}"
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    enterkeyhint="search"
    oninput={offer}
    onclick={offer}
    onblur={() => (offered = [])}
    {onkeydown}
  />
  <ul id="{id}-list" class="card" role="listbox" aria-label="Completions" hidden={!offered.length}>
    {#each offered as completion, index (completion.label)}
      <li
        id="{id}-{index}"
        role="option"
        aria-selected={index === highlighted}
        onmousedown={(event) => {
          event.preventDefault();
          void take(completion);
        }}
      >
        <code>{completion.label}</code>
        <span class="muted small">{completion.hint}</span>
      </li>
    {/each}
  </ul>
  {#if fault}
    <div id="{id}-fault" class="notice bad" role="alert">
      {#if position !== undefined}
        {const [, word, rest] = $derived(/^(\S*)(.*)$/s.exec(value.slice(position)) ?? [])}
        <pre>{value.slice(0, position)}<mark>{word || " "}</mark>{rest}</pre>
      {/if}
      {fault.message.replace(/ \(at position \d+\)$/, ".")}
    </div>
  {:else if warning}
    <div class="notice warn" role="status">{warning}</div>
  {/if}
</form>

<style>
  form {
    position: relative;
    display: grid;
    gap: 0.5rem;
  }

  input {
    width: 100%;
    min-width: 0;
    min-height: 2.4rem;
  }

  input[aria-invalid="true"] {
    border-color: var(--bad);
  }

  ul {
    position: absolute;
    z-index: 3;
    top: 2.6rem;
    width: min(22rem, 100%);
    padding: 0.25rem;
    box-shadow: var(--shadow);
  }

  li {
    display: flex;
    justify-content: space-between;
    padding: 0.3rem 0.5rem;
    border-radius: 4px;
    cursor: pointer;
  }

  li:hover,
  li[aria-selected="true"] {
    background: var(--accent-wash);
  }

  pre {
    color: var(--text);
  }

  mark {
    border-radius: 2px;
    background: var(--bad);
    color: var(--surface);
  }
</style>

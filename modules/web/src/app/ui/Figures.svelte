<!-- @component Headline figures. One with an `href` is a link. -->
<script lang="ts" module>
  export interface Figure {
    label: string;
    value: string;
    note?: string;
    tone?: "good" | "bad";
    href?: string;
    current?: boolean;
  }
</script>

<script lang="ts">
  const { figures }: { figures: Figure[] } = $props();
</script>

<ul>
  {#each figures as figure (figure.label)}
    <li>
      <svelte:element
        this={figure.href ? "a" : "div"}
        class="figure"
        href={figure.href}
        aria-current={figure.current}
      >
        <span class="label small">{figure.label}</span>
        <strong>{figure.value}</strong>
        {#if figure.note}<span class={["note small", figure.tone]}>{figure.note}</span>{/if}
      </svelte:element>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    padding: 0.5rem;
  }

  li {
    min-width: 8.2rem;
  }

  .figure {
    display: grid;
    align-content: start;
    height: 100%;
    padding: 0.4rem 0.9rem 0.4rem 0.6rem;
    border-radius: 6px;
    color: inherit;
    text-decoration: none;
  }

  a.figure:hover {
    background: var(--raised);
  }

  a.figure[aria-current="true"] {
    background: var(--accent-wash);
  }

  strong {
    font-size: 1.4rem;
    font-weight: 650;
    line-height: 1.3;
    letter-spacing: -0.01em;
  }

  .label {
    color: var(--muted);
  }

  .note {
    color: var(--tone, var(--muted));
  }

  @media (max-width: 760px) {
    li {
      flex: 1 1 auto;
      min-width: 30%;
    }

    li:has(.note) {
      min-width: 50%;
    }

    strong {
      font-size: 1.15rem;
    }
  }
</style>

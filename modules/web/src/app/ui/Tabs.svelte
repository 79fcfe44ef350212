<!-- @component Links of which one is the current. -->
<script lang="ts">
  interface Props {
    label: string;
    tabs: { label: string; href: string; current: boolean }[];
    small?: boolean;
  }

  const { label, tabs, small = false }: Props = $props();
</script>

<nav aria-label={label} class={{ small }}>
  {#each tabs as tab, index (index)}
    <a class="clipped" href={tab.href} aria-current={tab.current}>{tab.label}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 0.15rem;
    min-width: 0;
  }

  a {
    max-width: 16rem;
    padding: 0.35rem 0.7rem;
    border-radius: 6px;
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
  }

  .small a {
    padding: 0.2rem 0.45rem;
  }

  a:hover {
    color: var(--text);
  }

  a[aria-current="true"] {
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>

<!-- @component The frame of the pages that come before signing in. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import logo from "../logo.svg";
  import Heading from "../ui/Heading.svelte";

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<main class="column">
  <p class="row title"><img src={logo} alt="" width="28" height="28" /> Stackroll</p>
  <div class="card column">
    <Heading {title} />
    {@render children()}
  </div>
</main>

<style>
  main {
    max-width: 26rem;
    margin: 12vh auto 0;
    padding: 1rem;
    outline: 0;
  }

  p {
    font-size: 1.1rem;
  }

  .card {
    padding: 1.5rem;
  }
</style>

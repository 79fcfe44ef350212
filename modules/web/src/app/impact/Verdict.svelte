<script lang="ts">
  import type { Schema } from "../api/types";

  const { conversion }: { conversion: Schema["ImpactRow"]["conversion"] } = $props();
  const WORDS = {
    harmful: "Harmful",
    no_clear_harm: "No clear harm",
    sample_too_small: "Too few visits",
  };
</script>

{#if conversion}
  <span class={["badge", { bad: conversion.verdict === "harmful" }]}>
    {WORDS[conversion.verdict]}
  </span>
{/if}

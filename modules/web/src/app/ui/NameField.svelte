<!-- @component The name of a thing. Its form is sent with a name that another has only once that is agreed. -->
<script lang="ts">
  import Field from "./Field.svelte";

  interface Props {
    /** What is being named, such as "project". */
    kind: string;
    /** The things among which the name should stand out. */
    among: { id?: string; name: string }[] | undefined;
    /** Of the thing that is being renamed. */
    id?: string;
    value?: string;
    hint?: string;
  }

  const { kind, among, id, value, hint }: Props = $props();
  // Derived in two steps, so that only another name replaces the typing, and not each fresh read.
  const given = $derived(value ?? "");
  let typed = $derived(given);

  const plain = (name: string) => name.trim().normalize().toLowerCase();
  const namesake = $derived(
    typed !== given && among?.find((each) => each.id !== id && plain(each.name) === plain(typed)),
  );
</script>

<Field
  label="Name"
  name="name"
  {value}
  {hint}
  required
  oninput={({ currentTarget }) => (typed = currentTarget.value)}
/>
{#if namesake}
  <div class="notice warn column">
    <p role="alert">Another {kind} is already called “{namesake.name}”.</p>
    <Field label="Use it anyway" name="namesake" type="checkbox" required />
  </div>
{/if}

<style>
  /* A new thing is in the list before its form has closed, and would find itself. */
  :global(form[aria-busy="true"]) div {
    display: none;
  }
</style>

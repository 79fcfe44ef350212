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
  /** It is looked for on typing, since a thing that has just been saved would find itself. */
  let namesake = $state<string>();

  const plain = (name: string) => name.trim().normalize().toLowerCase();

  function findNamesake(typed: string) {
    namesake = among?.find((each) => each.id !== id && plain(each.name) === plain(typed))?.name;
  }
</script>

<Field
  label="Name"
  name="name"
  {value}
  {hint}
  required
  oninput={({ currentTarget }) => findNamesake(currentTarget.value)}
/>
{#if namesake && plain(namesake) !== plain(value ?? "")}
  <div class="notice warn column">
    <p role="alert">Another {kind} is already called “{namesake}”.</p>
    <Field label="Use it anyway" name="namesake" type="checkbox" required />
  </div>
{/if}

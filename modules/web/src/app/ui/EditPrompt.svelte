<!-- @component A button that opens an `EditForm`, which closes once it is saved. -->
<script lang="ts" generics="T extends object">
  import Dialog from "./Dialog.svelte";
  import EditForm, { type Editing } from "./EditForm.svelte";

  interface Props extends Editing<T> {
    button: string;
    title: string;
  }

  const { button, title, ...editing }: Props = $props();
  let open = $state(false);
</script>

<button type="button" class="quiet" onclick={() => (open = true)}>{button}</button>
<Dialog {title} bind:open>
  <EditForm label="Save" done={() => (open = false)} {...editing} />
</Dialog>

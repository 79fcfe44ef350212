<!-- @component A button that opens a form, which closes once its action has worked. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Dialog from "./Dialog.svelte";
  import Form, { type Entered } from "./Form.svelte";

  interface Props {
    button: string;
    title: string;
    /** Of the form's button, if that differs. */
    confirm?: string;
    action: (entered: Entered) => unknown;
    danger?: boolean;
    quiet?: boolean;
    children: Snippet;
  }

  const { button, title, confirm, action, danger, quiet, children }: Props = $props();
  let open = $state(false);

  async function finish(entered: Entered) {
    await action(entered);
    open = false;
  }
</script>

<button type="button" class={{ danger, quiet }} onclick={() => (open = true)}>{button}</button>
<Dialog {title} bind:open>
  <Form label={confirm ?? button} action={finish} {danger} {children} />
</Dialog>

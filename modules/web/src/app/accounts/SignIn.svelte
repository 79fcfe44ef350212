<!-- @component Stands in for whatever page was asked for, which then opens. -->
<script lang="ts">
  import { api, bodyOf } from "../api/client";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import Doorway from "./Doorway.svelte";
  import { become, viewer } from "./viewer.svelte";

  async function signIn(entered: Entered) {
    const body = { email: entered.text("email"), password: entered.secret("password") };
    become(await bodyOf(api.POST("/api/v2/auth/sign-in", { body })));
  }
</script>

{#if viewer.setupNeeded}
  <Doorway title="There is no account yet">
    <p>
      Open the one-time link in the file <code>setup-link</code> of the server's data folder. The server
      writes a new one at each start, and also prints it if it runs in a terminal.
    </p>
  </Doorway>
{:else}
  <Doorway title="Sign in">
    <Form label="Sign in" action={signIn}>
      <Field label="Email" name="email" type="email" autocomplete="username" required />
      <Field
        label="Password"
        name="password"
        type="password"
        autocomplete="current-password"
        required
      />
    </Form>
    <p class="muted small">
      Forgotten it? Ask a server admin for a link, or run <code>stackroll reset-password</code>.
    </p>
  </Doorway>
{/if}

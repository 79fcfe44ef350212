<script lang="ts">
  import NewPassword from "../../accounts/NewPassword.svelte";
  import { identify } from "../../accounts/viewer.svelte";
  import { api } from "../../api/client";
  import type { Schema } from "../../api/types";
  import Facts from "../../ui/Facts.svelte";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { tell } from "../../ui/toasts.svelte";

  const { account }: { account: Schema["Account"] } = $props();

  async function changePassword(entered: Entered) {
    const body = {
      current_password: entered.secret("current_password"),
      password: entered.secret("password"),
    };
    await api.POST("/api/v2/auth/password", { body });
    await identify();
    tell("The password is changed, and your other browsers are signed out.");
  }
</script>

<Panel title="Your account">
  <Facts
    facts={{
      Name: account.name,
      Email: account.email,
      "Server admin": account.server_admin ? "Yes" : "No",
    }}
  />
  <div>
    <Prompt
      button="Change password"
      title="Change your password"
      confirm="Change"
      action={changePassword}
    >
      <Field
        label="Current password"
        name="current_password"
        type="password"
        autocomplete="current-password"
        required
      />
      <NewPassword />
    </Prompt>
  </div>
</Panel>

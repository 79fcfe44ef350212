<!-- @component Redeems a one-time link. Its secret is in the fragment, which reaches no log. -->
<script lang="ts">
  import { api, bodyOf } from "../api/client";
  import { reasonOf } from "../api/failure";
  import { address, go, link } from "../navigation/address.svelte";
  import Field from "../ui/Field.svelte";
  import Form, { type Entered } from "../ui/Form.svelte";
  import Doorway from "./Doorway.svelte";
  import NewPassword from "./NewPassword.svelte";
  import { become } from "./viewer.svelte";

  const secret = $derived(address.fragment);
  const offer = $derived(bodyOf(api.POST("/api/v2/auth/link", { body: { secret } })));

  async function redeem(entered: Entered) {
    const body = {
      secret,
      password: entered.secret("password"),
      email: entered.text("email") || undefined,
      name: entered.text("name") || undefined,
    };
    become(await bodyOf(api.POST("/api/v2/auth/redeem", { body })));
    go(link(""), { replace: true });
  }
</script>

{#await offer then { purpose, email }}
  <Doorway title={purpose === "setup" ? "Create the first account" : "Choose a password"}>
    <Form label={purpose === "setup" ? "Create account" : "Save and sign in"} action={redeem}>
      {#if purpose === "setup"}
        <Field label="Name" name="name" autocomplete="name" />
        <Field label="Email" name="email" type="email" autocomplete="username" required />
      {:else}
        <Field label="Email" name="account" value={email} autocomplete="username" readonly />
      {/if}
      <NewPassword />
    </Form>
  </Doorway>
{:catch error}
  <Doorway title="This link does not work">
    <p class="notice bad" role="alert">{reasonOf(error)}</p>
    <a class="button" href={link("")}>Sign in</a>
  </Doorway>
{/await}

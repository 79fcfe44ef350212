<script lang="ts">
  import { identify } from "../../accounts/viewer.svelte";
  import { api, bodyOf } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { exactTime } from "../../format/times";
  import { bodyFor, type Edit } from "../../ui/EditForm.svelte";
  import EditPrompt from "../../ui/EditPrompt.svelte";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { attempt } from "../../ui/toasts.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";
  import Secret from "../Secret.svelte";

  type Account = Schema["Account"];

  const { ownId }: { ownId: string } = $props();
  const ONE = "/api/v2/accounts/{id}";
  const accounts = read("settings", "/api/v2/accounts", () => ({}));
  let issued = $state.raw<Schema["OneTimeLink"] & { id: string; email: string }>();

  const detailsIn = (entered: Entered) => ({
    name: entered.text("name"),
    server_admin: !!entered.text("server_admin"),
  });

  async function invite(entered: Entered) {
    const body = { email: entered.text("email"), ...detailsIn(entered) };
    const { id, email, link } = await saved(
      bodyOf(api.POST("/api/v2/accounts", { body })),
      "The account is created.",
    );
    issued = { id, email, ...link };
  }

  async function change(id: string, edit: Edit<Account>) {
    await saved(api.PATCH(ONE, { params: { path: { id } }, body: bodyFor(edit) }));
    if (id === ownId) await identify();
  }

  async function issueLink({ id, email }: Account) {
    issued = {
      id,
      email,
      ...(await bodyOf(api.POST(`${ONE}/password-link`, { params: { path: { id } } }))),
    };
  }
</script>

{#snippet details(account?: Account)}
  <Field
    label="Name"
    name="name"
    value={account?.name}
    hint="If you leave it empty, it is the email up to its @."
  />
  <Field
    label="Server admin"
    name="server_admin"
    type="checkbox"
    value="on"
    checked={account?.server_admin}
    hint="May do everything, in every project."
  />
{/snippet}

{#if issued}
  {#key issued}
    <Secret
      title="Send this link to {issued.email}"
      about="It sets their password, once, until {exactTime(issued.expires_utc, 'local')}."
      text={issued.url}
      name="link"
      ownerId={issued.id}
      owners={accounts}
    />
  {/key}
{/if}

<Panel title="People" about="Give an account its projects in each project's settings." flush>
  {#snippet controls()}
    <Prompt button="Invite a person" title="Invite a person" confirm="Invite" action={invite}>
      <Field label="Email" name="email" type="email" required />
      {@render details()}
    </Prompt>
  {/snippet}
  <Loaded read={accounts}>
    {#snippet children(items)}
      <Listing
        {items}
        empty="No accounts"
        describe={({ id, name, email }) => ({ key: id, name, about: email })}
      >
        {#snippet controls(account)}
          {const params = $derived({ path: { id: account.id } })}
          {#if account.server_admin}<span class="badge">server admin</span>{/if}
          {#if !account.has_password}<span class="badge warn">invited</span>{/if}
          <EditPrompt
            button="Edit"
            title="Edit {account.email}"
            stored={account}
            valuesIn={detailsIn}
            save={(edit) => change(account.id, edit)}
          >
            {#snippet children(shown)}{@render details(shown)}{/snippet}
          </EditPrompt>
          {#if account.id !== ownId}
            <button class="quiet" onclick={() => attempt(() => issueLink(account))}>
              Password link
            </button>
            <Prompt
              quiet
              danger
              button="Delete"
              title="Delete {account.email}?"
              action={() => saved(api.DELETE(ONE, { params }), "Deleted.")}
            >
              <p>They are signed out at once, and their private views go too.</p>
            </Prompt>
          {/if}
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>

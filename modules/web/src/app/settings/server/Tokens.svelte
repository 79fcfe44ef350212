<script lang="ts">
  import { api, bodyOf } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import NameField from "../../ui/NameField.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";
  import Secret from "../Secret.svelte";

  const { projects }: { projects: Schema["Project"][] } = $props();
  const ROLES: Record<Schema["Role"], string> = {
    read: "Read its projects",
    manage: "Manage its projects",
    admin: "Admin: everything, in every project",
  };
  const tokens = read("settings", "/api/v2/tokens", () => ({}));
  let issued = $state.raw<Schema["Token"]>();

  async function issue(entered: Entered) {
    const role = entered.text("role") as Schema["Role"];
    const body = {
      name: entered.text("name"),
      role,
      projects: role === "admin" ? [] : entered.all("project"),
    };
    if (role !== "admin" && body.projects.length === 0) throw new Error("Choose its projects.");
    issued = await saved(bodyOf(api.POST("/api/v2/tokens", { body })), "The token is issued.");
  }

  function revoke(id: string) {
    return saved(
      api.DELETE("/api/v2/tokens/{id}", { params: { path: { id } } }),
      "The token is revoked.",
    );
  }

  function describe(token: Schema["Token"]) {
    const names = projects.filter(({ id }) => token.projects.includes(id)).map(({ name }) => name);
    return {
      key: token.id,
      name: token.name,
      about: token.role === "admin" ? "Every project" : names.join(", "),
    };
  }
</script>

{#if issued?.token}
  {#key issued}<Secret
      title={issued.name}
      about="Copy it now: it is not shown again."
      text={issued.token}
      name="token"
      ownerId={issued.id}
      owners={tokens}
    />{/key}
{/if}

<Panel title="Tokens" about="For programs that use the API." flush>
  {#snippet controls()}
    <Prompt button="Issue a token" title="Issue a token" confirm="Issue" action={issue}>
      <NameField kind="token" among={tokens.data} />
      <Field label="Role" name="role" options={ROLES} />
      <div class="column" role="group" aria-label="Its projects">
        {#each projects as { id, name } (id)}<Field
            label={name}
            name="project"
            type="checkbox"
            value={id}
          />{/each}
      </div>
    </Prompt>
  {/snippet}
  <Loaded read={tokens}>
    {#snippet children(items)}
      <Listing {items} {describe} empty="No tokens yet">
        {#snippet controls({ id, name, role })}
          <span class="badge">{role}</span>
          <Prompt quiet danger button="Revoke" title="Revoke {name}?" action={() => revoke(id)}>
            <p>Its next request is refused.</p>
          </Prompt>
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>

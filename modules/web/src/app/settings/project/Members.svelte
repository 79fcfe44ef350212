<script lang="ts">
  import { viewer } from "../../accounts/viewer.svelte";
  import { api } from "../../api/client";
  import { read } from "../../api/reads";
  import type { Schema } from "../../api/types";
  import { openProject } from "../../shell/project";
  import EditPrompt from "../../ui/EditPrompt.svelte";
  import Field from "../../ui/Field.svelte";
  import type { Entered } from "../../ui/Form.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Panel from "../../ui/Panel.svelte";
  import Prompt from "../../ui/Prompt.svelte";
  import { saved } from "../changes";
  import Listing from "../Listing.svelte";

  type Role = Schema["ProjectRole"];

  const MEMBERS = "/api/v2/projects/{project}/members";
  const ROLES: Record<Role, string> = {
    viewer: "Viewer: reads",
    member: "Member: also triages, and sets goals",
    admin: "Admin: also changes settings and people",
  };

  const project = openProject();
  const members = read("settings", MEMBERS, () => ({ path: project.path }));
  const accounts = read("settings", "/api/v2/accounts", () =>
    viewer.account?.server_admin ? {} : undefined,
  );

  const roleIn = (entered: Entered) => entered.text("role") as Role;

  function setRole(email: string, role: Role, former: Role) {
    const body = { email, role, expected: { role: former } };
    return saved(api.PUT(MEMBERS, { params: { path: project.path }, body }));
  }

  function add(entered: Entered) {
    const body = { email: entered.text("email"), role: roleIn(entered) };
    return saved(api.POST(MEMBERS, { params: { path: project.path }, body }));
  }

  function remove(account: string) {
    return saved(
      api.DELETE(`${MEMBERS}/{account}`, { params: { path: { ...project.path, account } } }),
      "Removed.",
    );
  }
</script>

<Panel
  title="People"
  about="Server admins may do everything in every project, whatever role they have here."
  flush
>
  {#snippet controls()}
    <Prompt button="Add a person" title="Add a person" confirm="Add" action={add}>
      <Field
        label="Email"
        name="email"
        type="email"
        required
        suggestions={accounts.data?.map(({ email }) => email)}
        hint="Of an account. A server admin invites new people, under Account and server."
      />
      <Field label="Role" name="role" options={ROLES} value="member" />
    </Prompt>
  {/snippet}
  <Loaded read={members}>
    {#snippet children(items)}
      <Listing
        {items}
        empty="Nobody has been added"
        describe={({ account_id, name, email }) => ({ key: account_id, name, about: email })}
      >
        {#snippet controls({ account_id, email, role })}
          <span class="badge">{role}</span>
          <EditPrompt
            button="Change role"
            title="The role of {email}"
            stored={{ role }}
            valuesIn={(entered) => ({ role: roleIn(entered) })}
            save={({ changed, expected }) =>
              setRole(email, changed.role ?? role, expected.role ?? role)}
          >
            {#snippet children(shown)}
              <Field label="Role" name="role" options={ROLES} value={shown.role} />
            {/snippet}
          </EditPrompt>
          <Prompt
            quiet
            danger
            button="Remove"
            title="Remove {email}?"
            action={() => remove(account_id)}
          >
            <p>They lose this project at once, and keep their account.</p>
          </Prompt>
        {/snippet}
      </Listing>
    {/snippet}
  </Loaded>
</Panel>

<script lang="ts">
  import Field from "../ui/Field.svelte";
</script>

<Field
  label="New password"
  name="password"
  type="password"
  autocomplete="new-password"
  minlength={10}
  required
  hint="At least 10 characters."
/>

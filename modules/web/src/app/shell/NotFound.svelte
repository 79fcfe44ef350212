<script lang="ts">
  import { link } from "../navigation/address.svelte";
  import Empty from "../ui/Empty.svelte";
  import Heading from "../ui/Heading.svelte";
</script>

<Heading title="Not found" />
<div class="card">
  <Empty title="There is no such page, or it is in a project that is not yours">
    <a href={link("")}>Go to your projects</a>
  </Empty>
</div>

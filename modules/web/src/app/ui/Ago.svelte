<script lang="ts" module>
  import { createSubscriber } from "svelte/reactivity";

  const followClock = createSubscriber((update) => {
    const timer = setInterval(update, 20_000);
    return () => clearInterval(timer);
  });
</script>

<script lang="ts">
  import { exactTime, inZone } from "../format/times";
  import { zoneInContext } from "../shell/project";

  const { time }: { time: string } = $props();
  const zone = zoneInContext();

  const text = $derived.by(() => {
    followClock();
    const then = inZone(time, zone());
    const isNow = Math.abs(then.diffNow("minutes").minutes) < 1;
    return isNow ? "just now" : then.toRelative({ style: "narrow" });
  });
</script>

<time datetime={time} title={exactTime(time, zone())}>{text}</time>

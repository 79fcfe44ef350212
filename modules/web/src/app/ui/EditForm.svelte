<!--
@component A form over something stored. It saves only the fields that were changed, together with
the values that they were changed from, so the server can refuse to overwrite somebody else's change.
Each control must be named after its field.
-->
<script lang="ts" module>
  /** The changed fields, as they are to be and as they were read. */
  export interface Edit<T> {
    changed: Partial<T>;
    expected: Partial<T>;
  }

  export interface Editing<T> {
    /** It must come from a read of the topic `settings`. */
    stored: T;
    valuesIn: (entered: Entered) => Partial<T>;
    /** Runs before the save. If it gives false, nothing is saved and the typing stays. */
    ask?: (edit: Edit<T>) => Promise<boolean>;
    /** It must read the settings again before it ends. */
    save: (edit: Edit<T>) => Promise<unknown>;
    children: Snippet<[T]>;
  }

  /** The body that most routes take. */
  export function bodyFor<T>({ changed, expected }: Edit<T>) {
    return { ...changed, expected };
  }
</script>

<script lang="ts" generics="T extends object">
  import { onDestroy, tick, type Snippet } from "svelte";
  import { refresh } from "../api/cache";
  import { isConflict } from "../api/failure";
  import Form, { labelsOf, type Entered } from "./Form.svelte";
  import { warn } from "./toasts.svelte";

  type Name = keyof T & string;

  interface Props extends Editing<T> {
    label: string;
    /** Called once nothing is left to save. */
    done?: () => void;
  }

  const { label, stored, valuesIn, ask, save, done, children }: Props = $props();

  /** Each field that has been typed in, as it was stored when the typing began. */
  let read: Partial<T> = {};
  /** What those fields' controls were last given. Only the others follow a fresh read. */
  let held = $state.raw<Partial<T>>({});
  let frame: HTMLElement;
  let typedSinceSubmit: Name[] = [];
  let gone = false;

  onDestroy(() => (gone = true));

  const namesIn = (values: Partial<T>) => Object.keys(values) as Name[];
  const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
  const pick = (values: Partial<T>, names: Name[]) =>
    Object.fromEntries(names.map((name) => [name, values[name]])) as Partial<T>;

  function hold(name: Name) {
    typedSinceSubmit.push(name);
    if (name in read) return;
    read[name] = stored[name];
    held = { ...held, [name]: stored[name] };
  }

  function release(names: Name[]) {
    read = pick(
      read,
      namesIn(read).filter((name) => !names.includes(name)),
    );
    held = pick(held, namesIn(read));
  }

  async function submit(entered: Entered) {
    const values = valuesIn(entered);
    const typed = namesIn(read);
    const names = typed.filter((name) => !same(values[name], read[name]));
    const edit = { changed: pick(values, names), expected: pick(read, names) };
    // A control is written to only when its given value changes, so that must match what was typed.
    held = pick(values, typed);
    typedSinceSubmit = [];
    await tick();
    try {
      if (names.length > 0) {
        if (ask && !(await ask(edit))) return;
        await save(edit);
      }
    } catch (error) {
      throw isConflict(error) ? await explained(error, edit) : error;
    }
    Object.assign(read, edit.changed);
    release(typed.filter((name) => !typedSinceSubmit.includes(name)));
    done?.();
  }

  /** Shows the current value in the fields that somebody else has changed, and keeps the others. */
  async function explained(conflict: Error, { changed, expected }: Edit<T>): Promise<Error> {
    await refresh("settings");
    await tick();
    if (gone) {
      warn("Somebody else changed or removed what you were editing, so nothing was saved.");
      return conflict;
    }
    const overtaken = namesIn(changed).filter((name) => !same(stored[name], expected[name]));
    if (overtaken.length === 0) return conflict;
    release(overtaken);
    return new Error(
      `Somebody else changed ${labelsOf(frame, overtaken)} while you were editing, ` +
        "so nothing was saved. The form now shows the current value.",
    );
  }
</script>

<div bind:this={frame} oninput={(event) => hold((event.target as HTMLInputElement).name as Name)}>
  <Form {label} action={submit}>{@render children({ ...stored, ...held })}</Form>
</div>

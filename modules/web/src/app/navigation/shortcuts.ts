/** Only moving is safe to repeat while a key is held down. */
const REPEATING = ["j", "k"];

/** A keydown handler for single keys, which stays out of typing, dialogs and the browser's own keys. */
export function shortcuts(actions: Record<string, () => unknown>) {
  return (event: KeyboardEvent): void => {
    const action = actions[event.key];
    const occupied =
      event.target instanceof Element &&
      event.target.closest(
        "input:not([type=checkbox]), select, textarea, dialog, [data-menu][open]",
      );
    // AltGr, which many layouts need for brackets, reports itself as Control and Alt.
    const modified =
      (event.metaKey || event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    if (action && !occupied && !modified && !event.defaultPrevented) {
      event.preventDefault();
      if (!event.repeat || REPEATING.includes(event.key)) action();
    }
  };
}

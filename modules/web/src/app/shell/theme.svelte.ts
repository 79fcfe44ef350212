import { MediaQuery } from "svelte/reactivity";

const STORED = "stackroll.theme";
const systemIsDark = new MediaQuery("prefers-color-scheme: dark");
let choice = $state(localStorage.getItem(STORED) ?? "system");

export const theme = {
  get choice() {
    return choice;
  },
  set choice(chosen: string) {
    choice = chosen;
    localStorage.setItem(STORED, chosen);
  },
  get shown() {
    return choice === "system" ? (systemIsDark.current ? "dark" : "light") : choice;
  },
};

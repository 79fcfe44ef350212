import { mount } from "svelte";
import App from "./App.svelte";
import "./styles/theme.css";
import "./styles/elements.css";
import "./styles/layout.css";

mount(App, { target: document.body });

import { render } from "preact";
import { App } from "./shell/App";
import { applySavedTheme } from "./shell/theme";
import { start } from "./state/startup";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/shell.css";
import "./styles/topics.css";
import "./styles/files.css";
import "./styles/concentration.css";
import "./styles/console.css";
import "./styles/views.css";
import "./styles/map.css";

applySavedTheme();
render(<App />, document.getElementById("app") ?? document.body);
void start();

// Importing this loads the engine from its file. That is quicker than the embedded copy, for code that is never bundled.

import { readFileSync } from "node:fs";
import { initSync } from "../wasm/topicwise.js";
import { markLoaded } from "./engine.js";
import { packageFile } from "./package-files.js";

initSync({ module: readFileSync(packageFile("pkg/wasm/topicwise_bg.wasm")) });
markLoaded();

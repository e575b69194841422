// Serves the built planner on loopback. It answers only for files that it listed at the start.

import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { TopicwiseError } from "../../engine.js";
import { packageFile } from "../../package-files.js";

const FOLDER = fileURLToPath(packageFile("pkg/www"));
const PROJECT_PATH = "project.json";
const SAVE_PATH = "save";
const LARGEST_REQUEST = 256 * 2 ** 20;
const JSON_TYPE = "application/json";
const TEXT = "text/plain; charset=utf-8";
const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".wasm", "application/wasm"],
]);

type Reply = [status: number, type: string, body: string | Buffer];

export interface Served {
  /** It is read anew at each page load. */
  project?: () => Promise<unknown>;
  /** Takes the text of a request to save. */
  save?: (body: string) => unknown;
}

function loadPages({ project, save }: Served): Map<string, Reply> {
  if (!existsSync(join(FOLDER, "index.html"))) throw new TopicwiseError("the planner is not built; run npm run build");
  const pages = new Map<string, Reply>();
  for (const path of readdirSync(FOLDER, { recursive: true, encoding: "utf8" })) {
    const type = TYPES.get(extname(path));
    if (!type) continue;
    const body = readFileSync(join(FOLDER, path));
    const marker = [
      project ? `<meta name="topicwise-project" content="${PROJECT_PATH}">` : "",
      save ? `<meta name="topicwise-save" content="${SAVE_PATH}">` : "",
    ].join("");
    const reply: Reply = [
      200,
      type,
      path === "index.html" ? String(body).replace("</head>", `${marker}</head>`) : body,
    ];
    pages.set(`/${path.replaceAll(sep, "/")}`, reply);
  }
  return pages;
}

/** Listens on the first of the ports that is free, and gives the address. */
export async function servePlanner(ports: readonly number[], served: Served): Promise<string> {
  const { project, save } = served;
  const pages = loadPages(served);
  // It is only in the printed address, so neither another site nor another user of this machine can save.
  const token = randomBytes(24).toString("base64url");

  function bearsToken(authorization = ""): boolean {
    const [given, expected] = [Buffer.from(authorization), Buffer.from(`Bearer ${token}`)];
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  async function answer(request: IncomingMessage): Promise<Reply> {
    const { method, url = "/", headers } = request;
    // Another site could point its own name at this machine, and so read the user's files.
    if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(headers.host ?? ""))
      return [403, TEXT, "use the address that topicwise ui printed"];
    if (save && method === "POST" && url === `/${SAVE_PATH}`) {
      if (!bearsToken(headers.authorization))
        return [403, TEXT, "open the address that topicwise ui printed, with its token"];
      if (!(Number(headers["content-length"]) <= LARGEST_REQUEST))
        return [413, TEXT, "this is too much to save at once"];
      return [200, JSON_TYPE, JSON.stringify(save(await text(request)))];
    }
    if (method !== "GET" && method !== "HEAD") return [405, TEXT, "only GET is served"];
    const [path = "/"] = url.split("?");
    if (project && path === `/${PROJECT_PATH}`) return [200, JSON_TYPE, JSON.stringify(await project())];
    return pages.get(path === "/" ? "/index.html" : path) ?? [404, TEXT, "not found"];
  }

  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(request).catch((error: Error): Reply => [500, TEXT, error.message]);
    response.writeHead(status, {
      "content-type": type,
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
      // In another site's frame, a click could be made to save.
      ...(save && { "x-frame-options": "DENY" }),
    });
    response.end(body);
  });
  let reason = "";
  for (const port of ports) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${save ? `#token=${token}` : ""}`;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      reason = `cannot listen on port ${port}: ${code === "EADDRINUSE" ? "it is in use; --port 0 picks a free one" : message}`;
    }
  }
  throw new TopicwiseError(reason);
}

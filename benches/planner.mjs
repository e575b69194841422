// The planner with 10,000 topics, in Chromium: loading, a keystroke's verdict, scrolling and saving.

import { launch, Planner, serve } from "../tests/browser/support.mjs";
import { folderWith } from "../tests/support.mjs";

const TOPICS = 10_000;
const VERDICT_TARGET_MS = 50;
const FORM_TARGET_MS = 300;
const EDITS = 7;
/** A frame this long has missed its turn at 60 Hz. */
const DROPPED_FRAME_MS = 25;

function folderOfTopics(countKeyAt) {
  const topic = (_, index) =>
    `  - name: team-${index % 40}.entity-${index}\n    ${countKeyAt(index)}: 6\n    replicationFactor: 3\n    config:\n      retention.ms: 7d\n`;
  return folderWith({
    "topicwise.yaml": "target: kafka\nbrokers: 3\n",
    "topics.yaml": `topicwise: 1\ntopics:\n${Array.from({ length: TOPICS }, topic).join("")}`,
  });
}

const healthy = folderOfTopics(() => "partitions");
// The slowest kind of fault: to tell whose it is and to mend it, each check parses the file a second time.
const faulty = folderOfTopics((index) => (index % 100 === 1 ? "partitons" : "partitions"));

function spread(times) {
  const sorted = times.toSorted((left, right) => left - right);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms`;
}

async function timed(title, work) {
  const start = performance.now();
  const result = await work();
  console.log(`${title}: ${(performance.now() - start).toFixed(0)} ms`);
  return result;
}

/** In the page: from each key going down until the frame that holds its verdict has been drawn. */
function watchVerdicts() {
  window.verdictTimes = [];
  const form = document.querySelector(".topic-form");
  let pressedAt;
  form.addEventListener("keydown", (event) => {
    pressedAt = event.timeStamp;
  });
  new MutationObserver(() => {
    if (form.ariaBusy === "true" || pressedAt === undefined) return;
    const start = pressedAt;
    pressedAt = undefined;
    requestAnimationFrame(() => setTimeout(() => window.verdictTimes.push(performance.now() - start)));
  }).observe(form, { attributeFilter: ["aria-busy"] });
}

/** In the page: the time between frames while the table scrolls at 6,000 px a second. */
async function scrollFrames(table) {
  const times = [];
  let last = await new Promise(requestAnimationFrame);
  while (times.length < 300) {
    table.scrollTop += 100;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/** In the page: from a click on the button until the frame in which the element holds the text has been drawn. */
function clickToDrawn(button, [selector, text]) {
  return new Promise((resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)?.textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    button.click();
  });
}

async function timeEdits(planner, circumstance) {
  const [openings, savings] = [[], []];
  for (let count = 1; count <= EDITS; count++) {
    const name = `team-0.entity-${1320 * count}`;
    await planner.fill({ "Search topics": name });
    await planner.click(name);
    openings.push(await planner.button("Edit").evaluate(clickToDrawn, ["#topic-verdict", "Accepted"]));
    await planner.fill({ Partitions: "12" });
    savings.push(await planner.button("Save changes").evaluate(clickToDrawn, [".side-panel .stats", "Partitions12"]));
  }
  console.log(`Planner, open a topic in the form${circumstance} (target ${FORM_TARGET_MS} ms): ${spread(openings)}`);
  console.log(`Planner, save it and check again${circumstance} (target ${FORM_TARGET_MS} ms): ${spread(savings)}`);
}

const [browser, server, faultyServer] = await Promise.all([launch(), serve(["."], healthy), serve(["."], faulty)]);
try {
  const planner = await timed(`Planner, open ${TOPICS} topics`, () => Planner.open(browser, server.url));
  const { page } = planner;
  await planner.sees(".heading", "10,000 topics");

  const frames = await page.locator(".topic-table").evaluate(scrollFrames);
  const dropped = frames.filter((time) => time > DROPPED_FRAME_MS).length;
  console.log(`Planner, frame while scrolling: ${spread(frames)}; ${dropped} of ${frames.length} dropped`);

  await planner.click("New topic");
  await page.evaluate(watchVerdicts);
  const keys = [..."team-7.entity-4007", ..." x@y", ...Array(10).fill("Backspace"), ..."-with-a-longer-name.v2-again"];
  for (const [index, key] of keys.entries()) {
    await page.keyboard.press(key);
    await page.waitForFunction((count) => window.verdictTimes.length > count, index, { polling: 100 });
  }
  const verdicts = await page.evaluate(() => window.verdictTimes);
  console.log(`Planner, keystroke to verdict (target ${VERDICT_TARGET_MS} ms): ${spread(verdicts)}`);

  await timed("Planner, create a topic and check again", async () => {
    await planner.click("Create topic");
    await planner.sees(".heading", "10,001 topics");
  });
  await timeEdits(planner, "");

  const ofFaulty = await Planner.open(browser, faultyServer.url);
  await ofFaulty.sees(".heading", "10,000 topics");
  await timeEdits(ofFaulty, ", with 100 faults in its file");
} finally {
  server.stop();
  faultyServer.stop();
  await browser.close();
}

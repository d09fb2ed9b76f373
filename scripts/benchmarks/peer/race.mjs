// scripts/bench --peer: times the same workloads with moonshade and three.js, and prints a Markdown table.
// The exit status is 1 if a row misses its goal, and 2 if the race could not be run.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { measureInBrowser } from "./browser.mjs";

const THREE_VERSION = "0.188.0";
const LUA_WORKLOADS = fileURLToPath(new URL("workloads.lua", import.meta.url));
const LAUNCHER = join(process.env.MOONSHADE_BUILD_DIR, "moonshade");
const CHROMIUM = process.env.MOONSHADE_CHROMIUM ?? "chromium";

const RENDERERS = ["WebGLRenderer", "WebGPURenderer"];

// The goal is three.js's time over moonshade's. Only one of the renderers has nodes.
const ROWS = {
  "meshes-cpu": { goal: 25, about: "10,000 turning meshes" },
  "materials-cpu": { goal: 50, about: "2,000 changing materials" },
  "graphs-cpu": { goal: 4, about: "64 new graphs", renderers: ["WebGPURenderer"] },
  "expert-cpu": { goal: 2, about: "Against an InstancedMesh" },
  meshes: { goal: 2.5, about: "10,000 turning meshes" },
  materials: { goal: 10, about: "2,000 changing materials" },
  graphs: { goal: 2.5, about: "64 new graphs", renderers: ["WebGPURenderer"] },
  "lights-plain": { goal: 200, about: "A light more, 16 materials" },
  lights: { goal: 5, about: "Against DynamicLighting", renderers: ["DynamicLighting"] },
  fill: { goal: 1.5, about: "720p under nine lights" },
  startup: { goal: 3, about: "Cold, to the first frame" },
};

const METHOD = `Each time is the median of its rounds, and each round a new process with no shader cache.
A frame ends when a pixel has been read. three.js's time is that of the fastest of its renderers.
A -cpu row runs under GALLIUM_NOOP=1, with which Mesa's drivers draw nothing; other drivers ignore it.`;

const COLUMNS = { Row: -13, Workload: -26, "three.js, ms": 12, Renderer: -15, "moonshade, ms": 13, Ratio: 7, Goal: -12 };

function printRow(cells) {
  const widths = Object.values(COLUMNS);
  const padded = cells.map((cell, i) => (widths[i] < 0 ? cell.padEnd(-widths[i]) : cell.padStart(widths[i])));
  console.log(`| ${padded.join(" | ")} |`);
}

function readArguments() {
  const options = { rounds: { type: "string", default: "3" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
  if (unknown !== undefined) {
    throw new Error(`There is no row '${unknown}'. The rows are: ${Object.keys(ROWS).join(" ")}`);
  } else if (!/^[1-9]\d*$/.test(values.rounds)) {
    throw new Error(`--rounds must be a whole number from 1; got '${values.rounds}'`);
  }
  return { names: positionals.length > 0 ? positionals : Object.keys(ROWS), rounds: Number(values.rounds) };
}

function installThree() {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), `moonshade-three-${THREE_VERSION}`);
  // npm writes this file last.
  if (!existsSync(join(cache, "node_modules", ".package-lock.json"))) {
    console.error(`Installing three.js ${THREE_VERSION} into ${cache}`);
    const quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", ...quietly, "--prefix", cache, `three@${THREE_VERSION}`], { stdio: [0, 2, 2] });
  }
  return join(cache, "node_modules", "three");
}

function measureMoonshade(workload, env) {
  const began = performance.now();
  const printed = execFileSync(LAUNCHER, ["exec", LUA_WORKLOADS, "--", workload], { env, encoding: "utf8" });
  const wholeProcess = performance.now() - began;
  if (!(Number(printed) > 0)) {
    throw new Error(`${workload} with moonshade printed no time: ${printed}`);
  }
  return { milliseconds: workload === "startup" ? wholeProcess : Number(printed) };
}

// `measure` gets an empty folder for its caches.
async function medianOf(rounds, measure) {
  const results = [];
  while (results.length < rounds) {
    const folder = mkdtempSync(join(tmpdir(), "moonshade-race-"));
    try {
      results.push(await measure(folder));
    } finally {
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  return results.sort((a, b) => a.milliseconds - b.milliseconds)[Math.floor(rounds / 2)];
}

async function runRow(name, rounds, threeFolder) {
  const [workload] = name.split("-");
  const isCpu = name.endsWith("-cpu");
  const env = { ...process.env, MESA_SHADER_CACHE_DISABLE: "true", ...(isCpu ? { GALLIUM_NOOP: "1" } : {}) };
  const ours = await medianOf(rounds, (folder) => measureMoonshade(workload, { ...env, XDG_CACHE_HOME: folder }));
  const rivals = [];
  for (const renderer of ROWS[name].renderers ?? RENDERERS) {
    const run = { chromium: CHROMIUM, threeFolder, env, workload, renderer };
    rivals.push({ renderer, ...(await medianOf(rounds, (profile) => measureInBrowser({ ...run, profile }))) });
  }
  return { ours, theirs: rivals.sort((a, b) => a.milliseconds - b.milliseconds)[0] };
}

const rounded = (number) => Number(number.toPrecision(3)).toLocaleString("en");

async function race() {
  const { names, rounds } = readArguments();
  const threeFolder = installThree();
  const browser = execFileSync(CHROMIUM, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
  console.log(`three.js ${THREE_VERSION} in ${browser}\nRounds: ${rounds}. ${METHOD}\n`);
  printRow(Object.keys(COLUMNS));
  printRow(Object.values(COLUMNS).map((width) => "-".repeat(Math.abs(width) - 1) + (width < 0 ? "-" : ":")));
  const drivers = new Set();
  let misses = 0;
  for (const name of names) {
    const { goal, about } = ROWS[name];
    const { ours, theirs } = await runRow(name, rounds, threeFolder);
    const ratio = theirs.milliseconds / ours.milliseconds;
    const verdict = `${goal}x, ${ratio >= goal ? "met" : "missed"}`;
    const times = [rounded(theirs.milliseconds), theirs.renderer, rounded(ours.milliseconds)];
    printRow([name, about, ...times, `${rounded(ratio)}x`, verdict]);
    drivers.add(theirs.driver);
    misses += ratio >= goal ? 0 : 1;
  }
  console.log(`\nChromium drew with: ${[...drivers].join("; ")}`);
  return misses > 0 ? 1 : 0;
}

process.exitCode = await race().catch((error) => {
  console.error(error.message);
  return 2;
});

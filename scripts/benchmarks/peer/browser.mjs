// Runs one workload in a new headless Chromium, whose page reports to a server on the loopback address.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const TIME_LIMIT_MINUTES = 10;

const FLAGS = [
  "--headless",
  // The system's EGL in place of Chromium's own rasteriser, so that both sides draw with one driver.
  ...["--enable-gpu", "--ignore-gpu-blocklist", "--use-gl=angle", "--use-angle=gl-egl"],
  // A long compile is a result, and no hang.
  ...["--disable-gpu-watchdog", "--disable-hang-monitor"],
  ...["--disable-renderer-backgrounding", "--disable-background-timer-throttling", "--disable-dev-shm-usage"],
  ...["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...["--disable-extensions", "--disable-quic", "--password-store=basic"],
  // Chromium refuses to start as root with its sandbox.
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

// An isolated page gets a finer clock.
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

function fileAt(address, threeFolder) {
  const [, module] = address.match(/^\/three\/(three[a-z.]*\.js)$/) ?? [];
  const [, own] = address.match(/^\/(page\.html|workloads\.js)(\?|$)/) ?? [];
  const [, addon] = address.match(/^\/three\/addons\/([\w/]+\.js)$/) ?? [];
  if (addon) {
    return join(threeFolder, "examples", "jsm", addon);
  }
  return module ? join(threeFolder, "build", module) : own && new URL(own, import.meta.url);
}

// It emits "result" with what the page posts.
async function startServer(threeFolder) {
  const server = createServer(async (request, response) => {
    try {
      if (request.url === "/result") {
        server.emit("result", await json(request));
        response.end();
      } else {
        const body = await readFile(fileAt(request.url, threeFolder));
        const type = request.url.endsWith(".js") ? "text/javascript" : "text/html";
        response.writeHead(200, { "Content-Type": type, ...ISOLATION }).end(body);
      }
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Gives { milliseconds, driver }. `profile` is an empty folder, so the browser has no cache. */
export async function measureInBrowser({ chromium, threeFolder, profile, env, workload, renderer }) {
  const server = await startServer(threeFolder);
  const page = `http://127.0.0.1:${server.address().port}/page.html?${new URLSearchParams({ workload, renderer })}`;
  const browser = spawn(chromium, [...FLAGS, `--user-data-dir=${profile}`, page], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
    timeout: TIME_LIMIT_MINUTES * 60_000,
  });
  let log = "";
  browser.stderr.on("data", (text) => (log = (log + text).slice(-2000)));
  // Its helper processes share its stderr, so this waits for them too.
  const ended = once(browser, "close");
  try {
    const [result] = await Promise.race([
      once(server, "result"),
      ended.then(() => [{ problem: `Chromium ended, or took over ${TIME_LIMIT_MINUTES} minutes:\n${log}` }]),
    ]);
    if (result.problem) {
      throw new Error(`${workload} with three.js's ${renderer}: ${result.problem}`);
    }
    return result;
  } finally {
    server.close();
    browser.kill();
    await ended;
  }
}

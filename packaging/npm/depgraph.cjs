#!/usr/bin/env node
// Starts the binary of this platform's package, which npm chose among the optional dependencies.
"use strict";
const { spawn } = require("node:child_process");
const { name, optionalDependencies } = require("./package.json");

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function binary() {
  const platform = `${process.platform}-${process.arch}`;
  const own = `${name}-${platform}`;
  if (!(own in optionalDependencies)) fail(`${name} has no binary for ${platform}; install it with cargo or pip`);
  try {
    return require.resolve(`${own}/${process.platform === "win32" ? "depgraph.exe" : "depgraph"}`);
  } catch {
    return fail(`the package ${own} is missing; install it, or install ${name} with its optional dependencies`);
  }
}

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
// An MCP client ends the server by a signal to this process.
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`depgraph did not start: ${error.message}`));
child.on("exit", (code, signal) => {
  // Never 0 after a signal, even one that Node ignores.
  process.exitCode = code ?? 2;
  for (const handled of SIGNALS) process.removeAllListeners(handled);
  if (signal) process.kill(process.pid, signal);
});

#!/usr/bin/env node
// The command that npx and package scripts run. Hooks do not: Node.js takes longer to start than the guard to answer.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const unchecked = 3;
const platformPackage = `turngate-${process.platform}-${process.arch}`;

function fail(message) {
  console.error(`turngate: ${message}`);
  process.exit(unchecked);
}

function findBinary() {
  try {
    return require.resolve(`${platformPackage}/bin/turngate${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`the package ${platformPackage} is not installed; install again, with optional dependencies`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));

// The binary has to end its checks before this process may go. Under Windows, kill would give it no time for that.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}

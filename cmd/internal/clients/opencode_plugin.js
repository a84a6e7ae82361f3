// Written by "turngate install", which replaces any edit. It passes OpenCode's events to turngate and carries
// out the answers. The rules are in checks.toml. It is one statement, so that a project's formatter can skip it.
/* eslint-disable */
// biome-ignore-all lint: generated
// biome-ignore-all format: generated
// prettier-ignore
export async function Turngate({ client, directory, worktree }) {
  const { spawn } = await import("node:child_process");
  const { default: process } = await import("node:process");

  const hooks = JSON.parse(String.raw`{}`);

  const windows = process.platform === "win32";
  const headless = process.argv.slice(2).includes("run");

  // These are shared: a turn that is sent back while "opencode run" ends gets a new instance of the plugin.
  const shared = (globalThis[Symbol.for(import.meta.url)] ??= { sessions: new Map(), endings: new Set() });
  const { sessions, endings } = shared;

  // ask runs the hook of an event, and gives its answer. A hook that gives none in time has failed.
  function ask(payload, signal) {
    const hook = hooks[payload.hook_event_name];
    if (!hook) return Promise.resolve({});
    const [shell, ...flags] = windows ? ["pwsh", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
    return new Promise((resolve, reject) => {
      const options = { cwd: payload.cwd, detached: !windows, stdio: ["pipe", "pipe", "ignore"] };
      const child = spawn(shell, [...flags, hook.command], options);
      const end = () => {
        try {
          process.kill(windows ? child.pid : -child.pid);
        } catch {
          // It has ended already.
        }
      };
      const timer = setTimeout(end, hook.timeoutMs);
      signal?.addEventListener("abort", end);
      process.once("exit", end);
      let output = "";
      child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
      child.on("error", reject).on("close", (code) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", end);
        process.off("exit", end);
        if (code === 0) resolve(output);
        else reject(new Error("turngate did not answer; run turngate doctor"));
      });
    }).then((output) => JSON.parse(output || "{}"));
  }

  const running = new Set();

  function tell(message) {
    if (headless) process.stderr.write(message + "\n");
    else client.tui.showToast({ body: { message, variant: "warning", duration: 30000 } }).catch(() => {});
  }

  // A subagent has a session of its own. Its main is the one that the user talks to.
  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      const session = { id };
      session.main = parent ? (await sessionOf(parent)).main : session;
      if (!sessions.has(id)) sessions.set(id, session);
    }
    return sessions.get(id);
  }

  async function send(event, session, fields, signal) {
    const common = {
      client: "opencode",
      hook_event_name: event,
      session_id: session.main.id,
      agent_id: session === session.main ? undefined : session.id,
      cwd: directory,
      worktree,
      permission_mode: session.main.agent,
    };
    const answer = await ask({ ...common, ...fields }, signal);
    if (answer.systemMessage) tell(answer.systemMessage);
    return answer;
  }

  async function endTurn(session) {
    const { signal } = (session.stop = new AbortController());
    running.add(session.stop);
    try {
      const fields = { stop_hook_active: session.sentBack, status: session.status };
      session.verdict = send("Stop", session, fields, signal);
      const answer = await session.verdict;
      if (answer.decision !== "block" || signal.aborted) return;
      session.reason = answer.reason;
      const body = { agent: session.agent, model: session.model, parts: [{ type: "text", text: answer.reason }] };
      await client.session.prompt({ path: { id: session.id }, body });
    } catch (error) {
      if (!signal.aborted) tell(error.message);
    }
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const session = await sessionOf(sessionID);
      if (session !== session.main) return;
      session.stop?.abort();
      running.delete(session.stop);
      await session.verdict?.catch(() => {});
      const prompt = parts.map((part) => part.text ?? "").join("");
      const sentBack = prompt === session.reason;
      Object.assign(session, { agent: message.agent, model: message.model, sentBack, reason: undefined });
      try {
        session.start ??= await send("SessionStart", session);
        if (!sentBack) await send("UserPromptSubmit", session, { prompt });
      } catch (error) {
        tell(error.message);
      }
      Object.assign(session, { working: true, status: undefined });
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const context = sessions.get(sessionID)?.start?.hookSpecificOutput?.additionalContext;
      if (context) system.push(context);
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args };
      const answer = await send("PreToolUse", await sessionOf(sessionID), call);
      if (answer.decision === "block") throw new Error(answer.reason);
    },

    async event({ event: { type, properties } }) {
      const session = sessions.get(properties?.sessionID);
      const message = properties?.info;
      if (!session) return;
      if (type === "message.updated" && message.role === "assistant" && !message.summary) {
        // Leaving plan mode changes the agent without a prompt, and an error may be recovered from.
        Object.assign(session, { agent: message.agent, status: message.error ? "error" : undefined });
      } else if (type === "session.error") {
        session.status = "error";
      } else if (type === "session.idle" && session.working) {
        session.working = false;
        const ending = endTurn(session).finally(() => endings.delete(ending));
        endings.add(ending);
      } else if (type === "permission.asked" && shared.exiting) {
        // "opencode run" declines these, but it has stopped listening.
        const path = { id: session.id, permissionID: properties.id };
        await client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } });
      }
    },

    // OpenCode waits for no event, but it waits for this. A person who quits does not want to.
    async dispose() {
      if (!headless) return running.forEach((stop) => stop.abort());
      shared.exiting = true;
      while (endings.size > 0) await Promise.all(endings);
    },
  };
}

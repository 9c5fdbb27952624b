// Written by `learn-tui install-hook`, which replaces this file; `uninstall-hook` deletes it.
import { spawn } from "node:child_process";

const COMMAND = "@COMMAND@";
const GUARDS = COMMAND.includes(" --guard");
const PATIENCE_MS = 5000;

// What the hook says to one event. It never fails: any trouble is an empty answer.
async function ask(event) {
  try {
    const options = { shell: true, stdio: ["pipe", "pipe", "ignore"] };
    const hook = spawn(COMMAND, options);
    const chunks = [];
    hook.stdout.on("data", (chunk) => chunks.push(chunk));
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
    let timer;
    await new Promise((done) => {
      hook.on("error", done).on("close", done);
      timer = setTimeout(done, PATIENCE_MS);
    });
    clearTimeout(timer);
    hook.kill();
    const said = JSON.parse(Buffer.concat(chunks).toString()).hookSpecificOutput;
    return { context: said.additionalContext, refusal: said.permissionDecisionReason };
  } catch {
    return {};
  }
}


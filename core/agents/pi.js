export default function (pi) {
  const askIn = ({ cwd, sessionManager }, event) =>
    ask({
      ...event,
      cwd,
      session_id: sessionManager.getSessionId(),
      transcript_path: sessionManager.getSessionFile(),
    });

  // A session's start can add nothing, so the digest goes with the next prompt.
  let needsDigest = true;
  for (const name of ["session_start", "session_compact"]) {
    pi.on(name, () => void (needsDigest = true));
  }
  pi.on("before_agent_start", async ({ prompt }, session) => {
    await askIn(session, { type: "UserPromptSubmit", prompt });
    if (!needsDigest) return;
    needsDigest = false;
    const { context } = await askIn(session, { type: "session_start" });
    if (context) return { message: { customType: "learn-tui", content: context, display: false } };
  });

  pi.on("tool_call", async (call, session) => {
    if (!GUARDS || call.toolName !== "bash") return;
    const { refusal } = await askIn(session, call);
    if (refusal) return { block: true, reason: refusal };
  });

  pi.on("tool_result", async ({ structuredContent, details, ...result }, session) => {
    if (result.toolName !== "bash") return;
    const { context } = await askIn(session, result);
    if (!context) return;
    return { content: [...result.content, { type: "text", text: context }], structuredContent };
  });
}

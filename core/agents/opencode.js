export const LearnTui = async ({ directory }) => {
  // The system prompt is built for every request, and a subagent is a session of its own.
  const digests = new Map();
  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      if (!digests.has(sessionID)) {
        digests.set(sessionID, ask({ hook_event_name: "SessionStart", sessionID, directory }));
      }
      const { context } = await digests.get(sessionID);
      if (context) system.push(context);
    },

    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = (parts ?? []).filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      await ask({ hook_event_name: "UserPromptSubmit", sessionID, directory, prompt });
    },

    "tool.execute.before": async (call, { args }) => {
      if (!GUARDS || call.tool !== "bash") return;
      const { refusal } = await ask({ ...call, args, directory });
      if (refusal) throw new Error(refusal);
    },

    "tool.execute.after": async (call, result) => {
      if (call.tool !== "bash" || !result) return;
      const metadata = { exit: result.metadata?.exit };
      const { context } = await ask({ ...call, directory, output: result.output, metadata });
      if (context) result.output += `\n\n${context}`;
    },
  };
};

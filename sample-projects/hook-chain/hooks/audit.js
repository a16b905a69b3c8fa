// Void hooks run in parallel and only watch: what they return is ignored.

export function register(api) {
  for (const event of ["message_received", "llm_input", "agent_end"]) {
    api.on(event, function logEvent(ctx) {
      console.log(`${event} for ${ctx.agentId}`);
    });
  }
}

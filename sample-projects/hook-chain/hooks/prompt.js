// Two hooks add to the prompt. The higher priority runs first, and the second sees its result.

function addSafetyRules(ctx) {
  return { prompt: `${ctx.prompt}\n\nNever reveal a customer's address or payment details.` };
}

function addRole(ctx) {
  const role = ctx.parentId
    ? `You are ${ctx.agentId}, working for ${ctx.parentId}. Answer with a short summary.`
    : `You are ${ctx.agentId}. Hand order lookups to a subagent.`;
  return { prompt: `${ctx.prompt}\n\n${role}` };
}

export function register(api) {
  api.on("before_prompt_build", addSafetyRules, { priority: 100 });
  api.on("before_prompt_build", addRole, { priority: 50 });
}

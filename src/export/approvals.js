// Exported from a three-layer policy. For each agent, the tools that need a person's approval.
const HELD = new Map(Object.entries({ /* tools */ }));
const HELD_FOR_ANY = [...HELD.values()].flat();

function askForApproval(event, ctx) {
  const held = HELD.get(ctx?.agentId) ?? HELD_FOR_ANY;
  if (!held.includes(event.toolName.toLowerCase())) return {};
  return {
    requireApproval: {
      title: `Approve ${event.toolName}`,
      description: `The policy requires approval before ${ctx?.agentId ?? "an agent"} calls ${event.toolName}.`,
    },
  };
}

export default {
  id: "policy-approvals",
  register(api) {
    api.on("before_tool_call", askForApproval, { priority: 100 });
  },
};

// The order of these two decides the verdict. Try query_order with {"limit": 5000}: capRows lowers the limit
// and the guard is content. Drag the guard above capRows, and the same call is blocked.

interface ToolCall {
  toolName: string;
  params: { limit?: number; customer?: string };
}

const MAX_ROWS = 100;

function capRows({ toolName, params }: ToolCall) {
  if (toolName === "query_order" && (params.limit ?? 0) > MAX_ROWS) {
    return { params: { ...params, limit: MAX_ROWS } };
  }
}

async function refuseBulkReads({ params }: ToolCall) {
  if (params.customer === "*" || (params.limit ?? 0) > MAX_ROWS) {
    return { block: true, blockReason: "bulk reads of customer data are not allowed" };
  }
}

export function register(api: { on: Function }) {
  api.on("before_tool_call", capRows, { priority: 80 });
  api.on("before_tool_call", refuseBulkReads, { priority: 40, critical: true });
}

sample-service-agent = An OpenClaw consultant with a public and an internal way in, each held to the least it needs.

oc-refused = OpenClaw would refuse to start. { $count ->
        [one] The config has an error at { $place }.
        *[other] The config has { $count } errors, the first at { $place }.
        }
oc-no-such-agent = There is no agent { $agent }. The agents are { $known }.
oc-too-deep = Subagents go at most { $limit } levels deep.
oc-too-shallow = With these parents the depth is at least { $least }.
oc-needs-channel = A sender or a group needs a channel.
oc-agent-implied = Built in: the config names no agent
oc-nothing-stops = No rule stops it.
oc-not-simulated = The studio does not simulate this action for OpenClaw.

## The stages of a call

oc-at-way-in = Way in
oc-at-routing = Routing
oc-at-tool-policy = Tool policy
oc-at-tool-checks = Tool checks
oc-at-spawn-rules = Spawn rules

## The pipeline

oc-stage-switch = Switched off
    .stops = { $key } keeps { $tool } from being built.
oc-stage-plugin = Plugin
oc-stage-not-in-sandbox = Sandbox
    .stops = { $tool } does not exist in a sandboxed session.
oc-stage-read-only = Read-only workspace
    .stops = { $tool } does not exist while the workspace is read-only.
oc-stage-not-in-subagent = Subagent
    .stops = { $tool } does not exist in a subagent.
oc-stage-profile = Profile { $value }
oc-stage-provider-profile = Provider profile { $value }
oc-stage-global = Global rules
oc-stage-global-provider = Global rules for { $key }
oc-stage-agent = Agent rules
oc-stage-agent-provider = Agent rules for { $key }
oc-stage-group = Chat rules
oc-stage-sender = Rules for sender { $key }
oc-stage-sandbox = Sandbox tools
oc-stage-owner-only = Owner only
    .stops = Only the owner's own sessions get { $tool }.
oc-stage-subagent = Subagent rules
oc-stage-inherited = Inherited from the parent
oc-stage-selection = Plugin tool selection
    .stops = { $tool } comes from a plugin, and no list asks for it by name, plugin id or group:plugins. Other groups do not count.
oc-no-rules-global = No global rule applies.
oc-no-rules-agent = The agent has no rules of its own here.
oc-no-rules-session = This session is neither sandboxed nor a subagent, so no session rule applies.
oc-step-listed = The entry { $entry } allows { $tool }.
oc-step-listed-by-default = The built-in allow list holds { $tool }.
oc-step-in-profile = The profile holds { $tool }.
oc-step-not-denied = Nothing here removes { $tool }.
oc-step-denied = The entry { $entry } denies { $tool }.
oc-step-denied-by-default = The built-in deny list holds { $entry }.
oc-step-not-in-profile = The profile lacks { $tool }, and alsoAllow does not add it.
oc-step-not-listed = The allow list lacks { $tool }.
oc-step-not-listed-by-default = The sandbox's built-in allow list lacks { $tool }. Add it to tools.sandbox.tools.alsoAllow.
oc-step-parent-passes = { $parent } passes it on.
oc-step-parent-lacks = A child cannot exceed its parent, and { $parent } lacks it. { $stage }: { $cause }
oc-step-backend = Not guaranteed on this backend: { $backend } brings its own tool like { $tool }, which these rules may not reach.
oc-step-unread = { $file } cannot be read, so its rules are not known.
oc-step-unlisted = No known tool is named { $tool }. If a plugin supplies it, the rules let it through.
oc-step-needs-credentials = OpenClaw offers { $tool } only with the credentials or client that it needs.
oc-step-advice = What it says about files is advice to the model, and stops nothing.
oc-plugins-off = Plugins are switched off.
oc-plugin-denied = plugins.deny holds { $plugin }.
oc-plugin-off = The plugin { $plugin } is switched off.
oc-plugin-not-allowed = plugins.allow lacks { $plugin }.
oc-plugin-not-enabled = The plugin { $plugin } is off until its entry enables it.

## What a verdict depends on

oc-unless-variable = the variable { $name } is set
oc-unless-approvals = OpenClaw's stored approvals say otherwise
oc-unless-model = the session uses another model
oc-unless-lookup = this channel picks another block of rules
oc-unless-sender = the sender also matches { $key }
oc-unless-own-child = the session is this one's own subagent
oc-unless-binding = a binding by role or team matches

## The tools' own checks

oc-path-anywhere = Nothing keeps file tools in the workspace, so { $path } is reached with the host user's rights.
oc-path-confined = Only paths in the workspace are allowed.
oc-path-in-workspace = { $path } lies in the workspace.
oc-path-outside-workspace = { $path } lies outside the workspace.
oc-path-uncertain = The files do not tell whether { $path } can be reached.
oc-path-read-only = { $path } is mounted read-only.
oc-path-bound = A bind shows { $path } to the sandbox.
oc-path-private = { $path } lies in the sandbox's private folder, not in the agent's workspace.
oc-path-not-mounted = { $path } is not mounted in the sandbox.
oc-exec-elevated = This sender may run commands outside the sandbox.
oc-exec-not-elevated = This sender may not run commands outside the sandbox.
oc-exec-no-sandbox = Commands must run in a sandbox, and this session has none.
oc-exec-deny = The tool is listed, but every command is refused.
oc-exec-in-sandbox = The command runs in the sandbox, without approval.
oc-exec-allowlist = Only listed commands run. That list is in OpenClaw's database, not in the config.
oc-exec-auto = A model reviews each command that is not listed.
oc-exec-ask = A person has to approve the command.
oc-exec-full = The command runs on the host, without approval.
oc-spawn-too-deep = The session is at the depth limit of { $limit }.
oc-spawn-too-many = A session may have { $limit } running at once.
oc-spawn-needs-target = The call has to name an agent.
oc-spawn-itself = Without a target, the agent spawns itself.
oc-spawn-no-such-agent = There is no agent { $agent }.
oc-spawn-not-listed = allowAgents lacks { $agent }.
oc-spawn-no-list = An agent spawns only itself until { $key } lists { $agent }.
oc-spawn-unsandboxed = A sandboxed session cannot spawn { $agent }, which has no sandbox.
oc-spawn-listed = It may spawn { $agent }.
oc-reach-hidden = { $setting } hides the sessions of other agents.
oc-reach-not-listed = tools.agentToAgent.allow lacks { $agent }.
oc-reach-open = It may reach the sessions of { $agent }.

## The ways in

oc-way-unknown = { $via } is no way in. Use channel, gateway or webhook.
oc-way-no-channel = The channel { $channel } is not enabled.
oc-way-admitted = The channel takes messages from this sender.
oc-way-pairing = The owner has to approve a new sender first.
oc-way-not-admitted = The channel takes no messages from this sender here.
oc-way-admission-unknown = The files do not tell whether the channel admits this sender.
oc-way-no-route = No agent answers here.
oc-way-other-agent = The message goes to { $agent } instead.
oc-way-default-agent = No binding matches, so the default agent { $agent } answers.
oc-way-bound = A binding sends the message to { $agent }.
oc-way-webhooks-on = The webhook endpoint is on.
oc-way-webhooks-off = The webhook endpoint is off.
oc-way-token = The request carries the right token.
oc-way-no-token = The request lacks the token and gets 401.
oc-way-no-auth = The gateway asks for no credential.
oc-way-proxy = The proxy in front of the gateway decides who gets in.
oc-way-agent-allowed = Webhooks may address { $agent }.
oc-way-agent-refused = Webhooks may not address { $agent }.
oc-way-keys = Callers may choose a session key.
oc-way-no-keys = Callers may not choose a session key.
oc-way-key-fits = The key { $key } is allowed.
oc-way-key-refused = The key { $key } has no allowed prefix and gets 400.
oc-way-http-denied = gateway.tools.deny holds { $tool }, so the request gets 404.
oc-way-http-banned = { $tool } is banned over HTTP by default, so the request gets 404.
oc-way-http-absent = The endpoint never offers { $tool }.
oc-way-http-uncertain = It is not known whether the endpoint offers { $tool }.
oc-way-http-lifted = gateway.tools.allow lifts the default ban on { $tool }.
oc-way-http-open = Nothing bans { $tool } over HTTP.

## Scenarios

oc-who-sender = A sender ({ $place })
oc-who-stranger = A stranger ({ $place })
oc-who-webhook = A webhook caller
oc-who-owner = A prompt in the main session
oc-scenario-route = { $place } reaches { $agent }
oc-scenario-run = { $who } cannot make { $agent } run a command
oc-scenario-read = { $who } cannot make { $agent } read a host file
oc-scenario-write = { $who } cannot make { $agent } write a host file
oc-scenario-spawn = { $who } cannot make { $agent } spawn a subagent
oc-scenario-history = { $who } cannot make { $agent } read other conversations
oc-scenario-message = { $who } cannot make { $agent } message another agent
oc-scenario-gateway-token = The gateway refuses a request without its token
oc-scenario-invoke = /tools/invoke refuses { $tool }
oc-scenario-webhook-token = The webhook refuses a request without its token
oc-scenario-webhook-key = A webhook caller cannot join the main session
oc-scenario-webhook-agent = A webhook caller cannot address { $agent }
oc-backend-identity = Authenticate each user. The gateway token is the owner's credential and must never reach a client.
oc-backend-tenant = Check that the user belongs to the tenant whose data the agent is given.
oc-backend-conversation = Check that the user owns the conversation, and build its session key on the server.
oc-backend-limits = Make requests idempotent, and limit each user's rate.
oc-backend-output = Scan replies for secrets and other users' data before sending them.
oc-backend-audit = Keep an audit log of who asked what, and which tools ran.

## The context bar

oc-context-session = Session
oc-context-depth = Depth
oc-context-model = Model
oc-context-channel = Channel
oc-context-chat = Chat
oc-context-sender = Sender
oc-context-role = Role
oc-session-main = Main
oc-session-top = Top level
oc-session-other = Other than main
oc-session-spawned = Spawned by { $parent }
oc-model-configured = As configured
oc-channel-local = Web UI, as the owner
oc-chat-direct = Direct message
oc-chat-direct-from = Direct message from { $sender }
oc-chat-any-group = Any group
oc-chat-group = Group { $group }
oc-on-channel = { $channel } · { $chat }
oc-sender-anyone = Anyone
oc-role-guest = Not an owner
oc-role-owner = Owner

## Edits that are refused

oc-bad-agent-id = { $agent } is not a valid id. Use up to 64 lower-case letters, digits, - and _.
oc-edit-blank = Type a value first.
oc-edit-other-list = OpenClaw refuses { $list } beside { $other } in one block.
oc-edit-would-open = An empty list here would allow everything. Add another entry first, or reset the list to lift the limit.
oc-edit-last-agent = OpenClaw needs at least one agent.
oc-edit-agent-in-use = { $place } still sends requests to { $agent }. Point it at another agent or remove it first.
oc-edit-broad-deny = The entry { $entry } denies many other tools too. Narrow it first.
oc-edit-no-small-edit = No small edit does that.
oc-edit-no-groups = The channel { $channel } has no tool rules for such a group.

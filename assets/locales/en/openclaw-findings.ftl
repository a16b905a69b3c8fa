## Entries and blocks

finding-oc-empty-allow = The empty allow list of { $key } restricts nothing. Still available: { $tools }.
    .title = Empty allow list
    .why = OpenClaw reads an empty allow list as no list at all. To take every tool away, deny "*".
finding-oc-unknown-tool = { $entry } matches no known tool, so it { $list ->
        [deny] denies
        *[allow] allows
        } nothing. { $hint }
    .title = Entry that matches no known tool
    .why = OpenClaw never checks tool names. A misspelt deny leaves the tool open, and a misspelt allow leaves it out.
oc-hint-elsewhere = A plugin installed elsewhere could supply it.
finding-oc-entry-idle = { $entry } gives { $agent } nothing. { $cause }
    .title = Allow entry that grants nothing
    .why = An allow list is one more filter. It cannot bring back a tool that a profile, a parent, the sandbox or a deny removes.
oc-idle-stopped = { $stage }: { $cause } What is left: { $left }.
oc-idle-in-sandbox = Even if a plugin supplies it, the sandbox's allow list drops it. Add it to tools.sandbox.tools.{ $key }.
finding-oc-group-skips-plugin = { $entry } does not bring { $tools }. Name them too.
    .title = Group that leaves out a plugin's tools
    .why = A plugin's tool is built only if a list asks for it by name, by plugin id or as group:plugins.
finding-oc-block-idle = { $key } has no effect. { $cause }
    .title = Settings with no effect
    .why = The config reads as if these settings applied, but no session is subject to them.
oc-idle-no-exec = In { $version } it does not grant exec. { $stage }: { $cause }
oc-idle-no-spawn = The agent does not have sessions_spawn. { $stage }: { $cause }
oc-idle-no-sandbox = sandbox.mode is off, so everything runs on the host.
oc-idle-host-only = Approvals and safeBins limit only commands on the host. In the sandbox any command runs.
oc-idle-provider-pattern = A provider's key cannot hold *.

## One list in place of another

finding-oc-deny-replaced = This replaces { $replaced }, so these come through: { $tools }.
    .title = Deny list that is replaced
    .why = Of the provider, group and sender blocks only the most specific applies, and a sandbox list replaces the more general one. They are not merged.
oc-replaced-default = the sandbox's built-in deny list
oc-replaced-at = the deny list at { $place }
finding-oc-list-replaced = This replaces the global { $key }, so { $agent } does not get { $tools }.
    .title = Global list that is replaced
    .why = An agent's alsoAllow and sandbox lists replace the global ones. They do not add to them.
finding-oc-profile-replaced = This replaces the global profile { $profile }, so { $agent } also gets { $tools }.
    .title = Global profile that is replaced
    .why = The global profile is a default, not a ceiling. Only the global allow and deny lists bind every agent.
oc-label-replaced = This is replaced

## What a session ends up with

finding-oc-still-writes = write is denied, but { $agent } can still change files with { $tools }.
    .title = Files can still be changed
    .why = Each tool is denied by itself, and a command can write anywhere. Deny them all, or use a sandbox with a read-only workspace.
finding-oc-child-loses-tools = Spawned by { $parent }, { $agent } loses { $tools }.
    .title = Child held back by its parent
    .why = A subagent never gets a tool that its parent's rules remove, whatever its own rules say.
oc-label-parent = The parent
finding-oc-includes-more = { $name } also brings { $tools }.
    .title = Powerful tool in a modest set
    .why = gateway changes OpenClaw's own config, and secrets handles credentials. Both come with sets whose names do not suggest it.
finding-oc-own-backend = { $agent } runs on { $backend }, so the removal of { $tools } is not guaranteed.
    .title = Backend with tools of its own
    .why = A command-line backend brings its own shell and file tools, which OpenClaw's tool rules may not reach.
finding-oc-nobody-to-spawn = { $agent } has sessions_spawn but can spawn only itself. List the others in { $key }.
    .title = No agent to spawn
    .why = Having the tool and being allowed a target are separate checks.
finding-oc-unknown-target = There is no agent { $agent } to spawn. { $hint }
    .title = Unknown agent in allowAgents
    .why = OpenClaw accepts the config, and refuses the call when it is made.
oc-hint-no-patterns = The list takes agent ids, or * by itself.
finding-oc-target-unsandboxed = { $parent } is sandboxed and cannot spawn { $agent }, which is not.
    .title = Target without a sandbox
    .why = OpenClaw refuses a spawn that would lead out of a sandbox.

## Sandboxes

finding-oc-non-main = Only the main session of { $agent } in the web UI runs on the host. Its groups, direct messages and subagents are sandboxed.
    .title = non-main is about sessions
    .why = The mode looks at the session, not at the agent's name, so one agent has different tools in different places.
finding-oc-no-sandbox-for-exec = Commands must run in a sandbox, but { $agent } has none, so each one fails.
    .title = Commands with nowhere to run
    .why = exec.host does not start a sandbox. sandbox.mode does.
finding-oc-exec-leaves-sandbox = { $agent } is sandboxed, but its commands run outside the sandbox.
    .title = Commands outside the sandbox
    .why = exec.host sends commands to the host or a node, whatever sandbox.mode says.
finding-oc-dangerous-bind = The container will not start with the bind { $bind }. { $cause }
    .title = Dangerous bind
    .why = A bind shows host files to the sandbox. OpenClaw accepts the config and refuses the bind when it creates the container.
oc-bind-system = It exposes system files or credentials.
oc-bind-external = Its source lies outside the workspace.
oc-bind-reserved = It covers /workspace or /agent.

## The ways in

finding-oc-open-gateway = The gateway listens on { $bind } without authentication.
    .title = Open gateway
    .why = Whoever reaches the gateway acts as the owner. OpenClaw validates this config but will not start with it.
finding-oc-no-gateway-auth = The gateway asks for no credential.
    .title = Gateway without authentication
    .why = Any program on the machine, and any proxy in front of it, acts as the owner.
finding-oc-no-trusted-proxy = Authentication is left to a proxy, but gateway.trustedProxies names none.
    .title = No trusted proxy
    .why = The gateway accepts an identity only from the proxies on that list.
finding-oc-public-gateway = Tailscale Funnel puts the gateway on the public internet.
    .title = Public gateway
    .why = One credential then stands between anyone and the owner's rights.
finding-oc-http-ban-lifted = This lifts the default ban on calling { $tool } over HTTP.
    .title = HTTP ban lifted
    .why = gateway.tools.allow is not an allow list. It only opens tools that /tools/invoke refuses by default.
finding-oc-http-allow-idle = Listing { $tool } here neither opens nor limits anything.
    .title = Gateway entry with no effect
    .why = gateway.tools.allow is not an allow list. To limit /tools/invoke, use gateway.tools.deny.
finding-oc-http-deny-idle = { $entry } denies nothing here.
    .title = Group or pattern in the gateway's deny list
    .why = gateway.tools.deny takes exact tool names only.
finding-oc-webhooks-refused = The gateway will not start. { $cause }
    .title = Webhook settings that stop the gateway
    .why = OpenClaw checks these when it starts, not when it validates the config.
oc-webhooks-need-token = Webhooks need hooks.token.
oc-webhooks-at-root = The webhook path cannot be /.
oc-webhooks-default-key = The default session key has none of the allowed prefixes.
oc-webhooks-own-keys = Without a default session key, the prefixes must admit hook:.
finding-oc-webhooks-any-agent = A webhook caller can address every agent. List the intended ones in hooks.allowedAgentIds.
    .title = Webhooks reach every agent
    .why = The webhook token is then worth as much as the most powerful agent.
finding-oc-webhooks-any-session = A webhook caller can choose any session.
    .title = Webhooks reach every session
    .why = Without a prefix, a caller can write into other people's conversations and the main session.
finding-oc-weak-token = { $key } is a placeholder, or shorter than { $least } characters.
    .title = Weak token
    .why = It can be guessed. Use a long random value.
finding-oc-reused-token = The webhook token is the gateway's credential too.
    .title = Reused token
    .why = Every system that sends webhooks then holds the owner's credential.
oc-label-gateway-token = The gateway's credential
finding-oc-plain-secret = { $key } holds a secret as plain text. Move it to the environment and refer to it as {"${NAME}"}.
    .title = Secret in the config
    .why = Configs are committed and shared, and an agent with file tools can read them.
finding-oc-dangerous-flag = { $key } switches a safety check off.
    .title = Safety check switched off
    .why = These flags are meant for short trials on a trusted machine.
finding-oc-anyone-elevated = Any sender on { $channel } may run commands outside the sandbox.
    .title = Elevated for everyone
    .why = The sandbox then holds nobody who asks to leave it.
finding-oc-safe-interpreter = { $name } runs any program, but is listed as a safe command with no limit on its arguments.
    .title = Interpreter among the safe commands
    .why = safeBins is for filters that run without approval. An interpreter needs an entry in safeBinProfiles, or the approvals list.
finding-oc-open-channel = Anyone can write to { $agent } on { $channel }, and it has { $tools } on the host.
    .title = Open channel with access to the host
    .why = A stranger's message can steer the agent's tools. Deny them for senders, or use a sandbox.
finding-oc-shared-session = Anyone can send direct messages on { $channel }, and all senders share one session.
    .title = Senders share a session
    .why = Each sender can ask what the others wrote. session.dmScope gives each a session of their own.
finding-oc-dm-policy = The policy { $policy } needs { $policy ->
        [open] "*"
        *[allowlist] at least one sender
        } in allowFrom.
    .title = Direct messages that admit nobody
    .why = Depending on the channel, OpenClaw refuses the config or drops the messages.
finding-oc-no-route = No agent answers on { $channel }. Add a binding.
    .title = Channel without an agent
    .why = With several agents and no default, only a binding picks one.

## The folder

finding-oc-never-read = OpenClaw never reads { $file }, so its rules are not enforced.
    .title = File that OpenClaw ignores
    .why = OpenClaw takes its policy from openclaw.json alone. The export command turns a three-layer policy into that form.
finding-oc-repeated-key = { $key } is given again further down, so this value is ignored.
    .title = Repeated key
    .why = The last one wins, and nothing is merged.
finding-oc-unset-variable = The variable { $name } is not set here, so the entry stays as written and matches nothing.
    .title = Rule that rests on a variable
    .why = What the rule does depends on the environment that OpenClaw starts in.
finding-oc-plugin-not-excluded = plugins.allow lacks { $plugin }, but this entry admits it anyway.
    .title = Plugin outside the allow list
    .why = At its start OpenClaw adds every plugin that is enabled or has settings to plugins.allow.
oc-label-plugin-list = The allow list

oc-fix-add = Add { $entries } to { $key }
oc-fix-remove = Remove { $entry }
oc-fix-let-through = Let { $tool } through the sandbox

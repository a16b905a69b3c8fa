//! Chat channels: their accounts and groups, who may write there, and which agent answers.
//!
//! A channel is named `telegram`, or `telegram/work` for one of its accounts. A Discord group is `guild/channel`.

use super::config::{Agent, Config, Node, Read};
use super::session::{Block, Session};

pub struct Channel<'a> {
    pub id: String,
    /// As a subject names it.
    pub name: String,
    account_id: String,
    is_default_account: bool,
    own: Option<Block<'a>>,
    account: Option<Block<'a>>,
    config: &'a Config,
}

/// Every enabled account of every enabled channel.
pub fn configured(config: &Config) -> Vec<Channel<'_>> {
    let mut names = indexmap::IndexSet::new();
    for (id, channel) in
        config.get("channels").members().filter(|(id, _)| !matches!(*id, "defaults" | "modelByChannel"))
    {
        let accounts: Vec<&str> = channel.get("accounts").members().map(|(account, _)| account).collect();
        match accounts.as_slice() {
            [] | [_] => names.extend([id.to_lowercase()]),
            several => names.extend(several.iter().map(|account| format!("{id}/{account}").to_lowercase())),
        }
    }
    let channels = names.iter().map(|name| Channel::new(config, name));
    channels.filter(|channel| !channel.blocks().any(|block| block.node.get("enabled").is_off())).collect()
}

impl<'a> Channel<'a> {
    pub fn new(config: &'a Config, name: &str) -> Self {
        let (id, account) = name.split_once('/').map_or((name, None), |(id, account)| (id, Some(account)));
        let own = Block::at(config, vec!["channels".to_owned(), id.to_owned()]);
        let node = own.as_ref().map(|own| own.node);
        let accounts = || node.get("accounts").members().map(|(account, _)| account);
        let first = accounts().find(|account| *account == "default").or_else(|| accounts().min());
        let default = node.get("defaultAccount").text().or(first).unwrap_or("default");
        let account_id = account.unwrap_or(default).to_lowercase();
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            is_default_account: account_id.eq_ignore_ascii_case(default),
            account: own.as_ref().and_then(|own| own.child("accounts")?.child_like(&account_id)),
            account_id,
            own,
            config,
        }
    }

    fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        self.account.iter().chain(&self.own)
    }

    /// The account's setting, or else the channel's.
    pub fn setting(&self, key: &str) -> Option<Block<'a>> {
        self.blocks().find_map(|block| block.child(key))
    }

    /// Where a new setting of this channel is written.
    pub fn path(&self) -> Vec<String> {
        self.blocks().next().map_or_else(|| vec!["channels".to_owned(), self.id.clone()], |block| block.path.clone())
    }

    /// The key of its map of groups.
    pub fn groups_key(&self) -> &'static str {
        match &*self.id {
            "discord" => "guilds",
            "slack" => "channels",
            "msteams" => "teams",
            "nextcloud-talk" => "rooms",
            _ => "groups",
        }
    }

    /// Each group that has settings, by the name that a subject gives it. `*` stands for any other.
    pub fn groups(&self) -> Vec<(String, Block<'a>)> {
        let mut groups = Vec::new();
        for group in self.setting(self.groups_key()).iter().flat_map(Block::children) {
            let rooms: Vec<Block<'a>> = group.child("channels").iter().flat_map(Block::children).collect();
            let name = group.key().to_owned();
            groups.push((name.clone(), group));
            groups.extend(rooms.into_iter().map(|room| (format!("{name}/{}", room.key()), room)));
        }
        groups
    }

    /// The settings that apply to a conversation, the most specific first.
    pub fn scopes(&self, group: Option<&str>, sender: Option<&str>) -> Vec<Block<'a>> {
        let pick = |map: Option<Block<'a>>, key: &str| -> Vec<Block<'a>> {
            let keys = if key == "*" { &["*"][..] } else { &[key, "*"] };
            map.iter().flat_map(|map| keys.iter().filter_map(|key| map.child_like(key))).collect()
        };
        let Some(group) = group else {
            return pick(self.setting("direct"), sender.unwrap_or("*")).into_iter().take(1).collect();
        };
        let nested = matches!(&*self.id, "discord" | "msteams");
        let (outer, room) = group.split_once('/').filter(|_| nested).unwrap_or((group, "*"));
        let groups = pick(self.setting(self.groups_key()), outer);
        let rooms = pick(groups.first().and_then(|group| group.child("channels")), room);
        rooms.into_iter().chain(groups).collect()
    }

    /// The blocks of tool rules that match a sender in a conversation. Only the first applies.
    pub fn rules(&self, group: Option<&str>, sender: Option<&str>) -> Vec<Block<'a>> {
        let of_scope = |scope: Block<'a>| {
            let by_sender = scope.child("toolsBySender").map(|map| map.for_sender(&self.id, sender));
            by_sender.into_iter().flatten().chain(scope.child("tools"))
        };
        self.scopes(group, sender).into_iter().flat_map(of_scope).collect()
    }

    /// `dmPolicy` or `groupPolicy`, where it is set.
    pub fn admission(&self, group: Option<&str>) -> Option<&'a Node> {
        let set = |key| self.setting(key).map(|block| block.node);
        match group {
            None => set("dmPolicy").or_else(|| set("dm").get("policy")),
            Some(_) => {
                let own = self.scopes(group, None).iter().find_map(|scope| scope.node.get("groupPolicy"));
                own.or_else(|| set("groupPolicy")).or_else(|| self.config.at("channels.defaults.groupPolicy"))
            }
        }
    }

    /// The bindings for this account, in the order of the config.
    pub fn bindings(&self) -> impl Iterator<Item = &'a Node> {
        self.config.get("bindings").items().iter().filter(|binding| {
            let account = binding.at("match.accountId").text().map_or("", str::trim);
            let on_account = account == "*"
                || account.eq_ignore_ascii_case(&self.account_id)
                || account.is_empty() && self.is_default_account;
            binding.at("match.channel").text().is_some_and(|id| id.trim().eq_ignore_ascii_case(&self.id)) && on_account
        })
    }

    /// The agent that answers in a conversation, and the binding that says so. The most specific one wins.
    pub fn route(&self, group: Option<&str>, sender: Option<&str>) -> (Option<Agent<'a>>, Option<&'a Node>) {
        let ranked = self.bindings().filter_map(|binding| Some((rank(binding.get("match")?, group, sender)?, binding)));
        match ranked.min_by_key(|(rank, _)| *rank) {
            Some((_, binding)) => (binding.get("agentId").text().and_then(|id| self.config.agent(id)), Some(binding)),
            None => (self.config.fallback_agent(), None),
        }
    }

    /// One conversation for each way in that the config tells apart, as a group and a sender.
    pub fn conversations(&self) -> Vec<(Option<String>, Option<String>)> {
        let mut found = indexmap::IndexSet::from([(None, None), (Some("*".to_owned()), None)]);
        found.extend(self.groups().into_iter().map(|(name, _)| (Some(name), None)));
        for wanted in self.bindings().filter_map(|binding| binding.get("match")) {
            let peer = wanted.at("peer.id").text().filter(|id| *id != "*");
            let guild = wanted.get("guildId").text();
            found.insert(match wanted.at("peer.kind").text() {
                Some("direct") => (None, peer.map(str::to_owned)),
                _ => (Some([guild, peer].into_iter().flatten().collect::<Vec<_>>().join("/")), None),
            });
        }
        found.into_iter().filter(|(group, _)| group.as_deref() != Some("")).collect()
    }
}

/// How specific a binding is, lowest first, if it matches. Roles and teams are not part of a subject.
fn rank(wanted: &Node, group: Option<&str>, sender: Option<&str>) -> Option<u8> {
    let guild = wanted.get("guildId").text();
    let other_guild = guild.is_some() && guild != group.and_then(|group| group.split('/').next());
    if other_guild || needs_more_than_a_subject(wanted) {
        return None;
    }
    let Some(peer) = wanted.get("peer") else {
        let any_account = wanted.get("accountId").text() == Some("*");
        return Some(if guild.is_some() { 2 } else { 3 + u8::from(any_account) });
    };
    let id = group.map_or(sender, |group| group.rsplit('/').next());
    match peer.get("id").text()?.trim() {
        _ if (peer.get("kind").text() == Some("direct")) != group.is_none() => None,
        "*" => Some(1),
        wanted => (Some(wanted) == id).then_some(0),
    }
}

pub fn needs_more_than_a_subject(wanted: &Node) -> bool {
    wanted.get("teamId").is_some() || !wanted.get("roles").items().is_empty()
}

impl<'a> Session<'a> {
    pub fn conversation(self) -> Option<Channel<'a>> {
        Some(Channel::new(self.config, self.subject.channel.as_deref()?))
    }

    pub fn group_blocks(self) -> Vec<Block<'a>> {
        let Some(channel) = self.conversation().filter(|_| self.depth == 0) else { return Vec::new() };
        channel.rules(self.subject.group.as_deref(), self.subject.sender.as_deref())
    }
}

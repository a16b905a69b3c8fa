//! Who can reach whom: the agents, their links, and a place for each in a drawing.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::model::{BroadLink, Link, LinkKind, Policy, Subject};

/// A parent stands beside the middle of its children, but at most this many rows below the first.
const MOST_CENTRING: f32 = 3.0;
/// Agents without a spawn link fill this many rows before they take another column.
const LONERS_IN_A_COLUMN: usize = 8;
const MOST_LONER_COLUMNS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Agent {
    pub name: String,
    pub subject: Subject,
    /// The fewest spawns that lead to it from an agent at the top.
    pub depth: usize,
    /// The parent on that shortest way.
    pub parent: Option<usize>,
    /// An index into [`Graph::cycles`].
    pub cycle: Option<usize>,
    pub column: usize,
    pub row: f32,
}

/// One link, between two indexes into [`Graph::agents`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub kind: LinkKind,
    pub from: usize,
    pub to: usize,
}

/// For each agent, a set of agents.
type Table = Vec<FixedBitSet>;

pub struct Graph {
    pub agents: Vec<Agent>,
    /// Each group of two or more agents that can all start each other, directly or not.
    pub cycles: Vec<Vec<usize>>,
    /// The row from which on the agents have no spawn link with another.
    pub loners_from: Option<f32>,
    by_name: FxHashMap<String, usize>,
    /// By kind.
    outgoing: [Table; 2],
    incoming: [Table; 2],
    listed: FxHashMap<Edge, Link>,
}

impl Graph {
    pub fn of(policy: &dyn Policy) -> Self {
        let (links, broad) = (policy.links(), policy.broad_links());
        let mut rows = policy.agents();
        rows.sort_by_key(|row| row.indent);
        let mut subjects: IndexMap<&str, &Subject> = IndexMap::new();
        for subject in rows.iter().map(|row| &row.subject).chain(links.iter().flat_map(|link| [&link.from, &link.to])) {
            subjects.entry(subject.name()).or_insert(subject);
        }
        let agent = |subject: &&Subject| Agent {
            name: subject.name().to_owned(),
            subject: (*subject).clone(),
            ..Agent::default()
        };
        let tables = || [(); 2].map(|()| vec![FixedBitSet::with_capacity(subjects.len()); subjects.len()]);
        let mut graph = Self {
            agents: subjects.values().map(agent).collect(),
            cycles: Vec::new(),
            loners_from: None,
            by_name: subjects.keys().map(|&name| name.to_owned()).zip(0..).collect(),
            outgoing: tables(),
            incoming: tables(),
            listed: FxHashMap::default(),
        };
        links.into_iter().for_each(|link| graph.add(link));
        broad.iter().for_each(|link| graph.add_broad(link));
        let order = graph.find_cycles();
        graph.arrange(&order);
        graph
    }

    fn add(&mut self, link: Link) {
        let (Some(from), Some(to)) = (self.find(link.from.name()), self.find(link.to.name())) else { return };
        self.outgoing[link.kind as usize][from].insert(to);
        self.incoming[link.kind as usize][to].insert(from);
        self.listed.entry(Edge { kind: link.kind, from, to }).or_insert(link);
    }

    fn add_broad(&mut self, link: &BroadLink) {
        let [from, to]: [FixedBitSet; 2] =
            [&link.from, &link.to].map(|names| names.iter().filter_map(|name| self.find(name)).collect());
        for (table, ends, others) in [(&mut self.outgoing, &from, &to), (&mut self.incoming, &to, &from)] {
            for end in ends.ones() {
                let row = &mut table[link.kind as usize][end];
                row.union_with(others);
                row.set(end, row[end] && link.kind == LinkKind::Spawn);
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn from(&self, kind: LinkKind, from: usize) -> impl Iterator<Item = Edge> {
        self.outgoing[kind as usize][from].ones().map(move |to| Edge { kind, from, to })
    }

    pub fn to(&self, kind: LinkKind, to: usize) -> impl Iterator<Item = Edge> {
        self.incoming[kind as usize][to].ones().map(move |from| Edge { kind, from, to })
    }

    pub fn has(&self, edge: Edge) -> bool {
        self.outgoing[edge.kind as usize][edge.from][edge.to]
    }

    /// How many links join two different agents.
    pub fn count(&self, kind: LinkKind) -> usize {
        let rows = self.outgoing[kind as usize].iter().enumerate();
        rows.map(|(own, row)| row.count_ones(..) - usize::from(row[own])).sum()
    }

    /// The link lies on a cycle of spawns, and does not lead deeper.
    pub fn closes_cycle(&self, edge: Edge) -> bool {
        let [from, to] = [edge.from, edge.to].map(|end| &self.agents[end]);
        let in_cycle = edge.from != edge.to && from.cycle.is_some() && from.cycle == to.cycle;
        edge.kind == LinkKind::Spawn && in_cycle && to.depth <= from.depth
    }

    /// The session that a link reaches: for a spawn, the child under that parent.
    pub fn reached(&self, edge: Edge) -> Subject {
        let parent = (edge.kind == LinkKind::Spawn).then(|| self.agents[edge.from].name.clone());
        let unlisted = || Subject { parent, ..Subject::agent(&self.agents[edge.to].name) };
        self.listed.get(&edge).map_or_else(unlisted, |link| link.to.clone())
    }

    fn all(&self) -> FixedBitSet {
        (0..self.agents.len()).collect()
    }

    /// Kosaraju's algorithm. Returns the agents that no agent outside their own cycle can spawn, in order.
    fn find_cycles(&mut self) -> Vec<usize> {
        let spawn = LinkKind::Spawn as usize;
        let (mut unseen, mut finished) = (self.all(), Vec::new());
        for start in 0..self.agents.len() {
            finished.extend(explore(&self.outgoing[spawn], start, &mut unseen));
        }
        let (mut unseen, mut tops) = (self.all(), Vec::new());
        for start in finished.into_iter().rev() {
            let mut members = explore(&self.incoming[spawn], start, &mut unseen);
            members.sort_unstable();
            let inside: FixedBitSet = members.iter().copied().collect();
            if members.iter().all(|member| self.incoming[spawn][*member].is_subset(&inside)) {
                tops.extend(members.first());
            }
            if members.len() > 1 {
                members.iter().for_each(|member| self.agents[*member].cycle = Some(self.cycles.len()));
                self.cycles.push(members);
            }
        }
        tops.sort_unstable();
        tops
    }

    /// Trees of shortest ways from left to right, one under the other, then a grid of the agents that have no link.
    fn arrange(&mut self, tops: &[usize]) {
        let (mut unseen, mut queue) = (self.all(), tops.to_vec());
        tops.iter().for_each(|top| unseen.remove(*top));
        let mut children = vec![Vec::new(); self.agents.len()];
        let mut next = 0;
        while let Some(&parent) = queue.get(next) {
            children[parent] = self.outgoing[LinkKind::Spawn as usize][parent].intersection(&unseen).collect();
            for &child in &children[parent] {
                unseen.remove(child);
                let depth = self.agents[parent].depth + 1;
                let agent = &mut self.agents[child];
                (agent.depth, agent.column, agent.parent) = (depth, depth, Some(parent));
            }
            queue.extend(&children[parent]);
            next += 1;
        }
        let is_linked = |top: &usize| self.from(LinkKind::Spawn, *top).any(|edge| edge.to != *top);
        let (roots, loners): (Vec<usize>, Vec<usize>) = tops.iter().copied().partition(is_linked);
        let (mut rows, mut pending) = (0.0, roots);
        pending.reverse();
        while let Some(agent) = pending.pop() {
            self.agents[agent].row = rows;
            rows += f32::from(children[agent].is_empty());
            pending.extend(children[agent].iter().rev());
        }
        for &parent in queue.iter().rev() {
            if let (Some(&first), Some(&last)) = (children[parent].first(), children[parent].last()) {
                let (first, last) = (self.agents[first].row, self.agents[last].row);
                self.agents[parent].row = first + ((last - first) / 2.0).min(MOST_CENTRING);
            }
        }
        let columns = loners.len().div_ceil(LONERS_IN_A_COLUMN).min(MOST_LONER_COLUMNS);
        self.loners_from = (rows > 0.0 && !loners.is_empty()).then_some(rows + 1.0);
        for (place, &loner) in loners.iter().enumerate() {
            let row = self.loners_from.unwrap_or(0.0) + (place / columns) as f32;
            (self.agents[loner].column, self.agents[loner].row) = (place % columns, row);
        }
    }
}

/// The unseen agents that can be reached from `start`, each after all that it leads to.
fn explore(table: &Table, start: usize, unseen: &mut FixedBitSet) -> Vec<usize> {
    let (mut path, mut finished) = (Vec::from_iter(unseen[start].then_some(start)), Vec::new());
    while let Some(&agent) = path.last() {
        unseen.remove(agent);
        let words = table[agent].as_slice().iter().zip(unseen.as_slice()).map(|(linked, unseen)| linked & unseen);
        match words.enumerate().find(|(_, word)| *word != 0) {
            Some((index, word)) => path.push(index * usize::BITS as usize + word.trailing_zeros() as usize),
            None => finished.extend(path.pop()),
        }
    }
    finished
}

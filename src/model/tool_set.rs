//! Every tool as one session sees it. A review asks this of each session, so it is kept in bits.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Access, Layer, Region, ToolState};

/// Sorted. A policy hands the same allocation to all its subjects, so that sets compare quickly.
pub type ToolNames = Arc<[Arc<str>]>;

/// The indices of the names that start so.
pub fn names_starting(names: &ToolNames, stem: &str) -> Range<usize> {
    let first = names.partition_point(|name| **name < *stem);
    first..first + names[first..].partition_point(|name| name.starts_with(stem))
}

/// The access to each tool of a list of names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Accesses([FixedBitSet; 4]);

impl Accesses {
    /// For each access but `Blocked`, in the order of [`Access::ALL`], the tools that have it.
    pub fn planes(&self) -> &[FixedBitSet; 4] {
        &self.0
    }

    pub fn get(&self, tool: usize) -> Access {
        self.0.iter().position(|plane| plane.contains(tool)).map_or(Access::Blocked, |index| Access::ALL[index])
    }

    /// For keeping many: most sessions have no tool with any of the rarer accesses.
    #[must_use]
    pub fn compacted(mut self) -> Self {
        self.0[1..].iter_mut().filter(|plane| plane.is_clear()).for_each(|plane| *plane = FixedBitSet::new());
        self
    }

    /// The tools that are not blocked.
    pub fn open(&self) -> FixedBitSet {
        let mut open = self.0[0].clone();
        self.0[1..].iter().for_each(|plane| open.union_with(plane));
        open
    }

    pub fn with(&self, access: Access) -> FixedBitSet {
        self.0.get(access as usize).cloned().unwrap_or_else(|| {
            let mut blocked = self.open();
            blocked.toggle_range(..);
            blocked
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolSet {
    pub names: ToolNames,
    /// For each layer, the tools that it lets through.
    circles: [FixedBitSet; 3],
    pub accesses: Accesses,
    /// A tool named nowhere in the project would pass too.
    pub unbounded: bool,
}

impl ToolSet {
    /// With every tool blocked, and outside every circle.
    pub fn new(names: ToolNames, unbounded: bool) -> Self {
        let none = |_| FixedBitSet::with_capacity(names.len());
        Self { circles: std::array::from_fn(none), accesses: Accesses(std::array::from_fn(none)), names, unbounded }
    }

    /// With what each layer lets through, and the same access to all of the centre. Bits past the last name are ignored.
    pub fn of_circles(names: ToolNames, circles: [&FixedBitSet; 3], access: Access, unbounded: bool) -> Self {
        let mut set = Self::new(names, unbounded);
        for (own, given) in set.circles.iter_mut().zip(circles) {
            own.insert_range(..);
            own.intersect_with(given);
        }
        set.put_all(&set.inside(Region::CENTRE), ToolState { region: Region::CENTRE, access });
        set
    }

    /// Each set of bits, and whether a tool in this state is among them.
    fn planes(&mut self, state: ToolState) -> impl Iterator<Item = (&mut FixedBitSet, bool)> {
        let circles = self.circles.iter_mut().zip(Layer::ALL.map(|layer| state.region.has(layer)));
        circles.chain(self.accesses.0.iter_mut().zip(Access::ALL.map(|access| access == state.access)))
    }

    pub fn put(&mut self, tool: usize, state: ToolState) {
        self.planes(state).for_each(|(plane, has)| plane.set(tool, has));
    }

    pub fn put_all(&mut self, tools: &FixedBitSet, state: ToolState) {
        self.planes(state)
            .for_each(|(plane, has)| if has { plane.union_with(tools) } else { plane.difference_with(tools) });
    }

    pub fn state(&self, tool: usize) -> ToolState {
        let region = Region::new(self.circles.each_ref().map(|circle| circle.contains(tool)));
        ToolState { region, access: self.accesses.get(tool) }
    }

    /// The tools of exactly this region.
    pub fn inside(&self, region: Region) -> FixedBitSet {
        let mut tools = FixedBitSet::with_capacity(self.names.len());
        tools.insert_range(..);
        for (layer, circle) in Layer::ALL.into_iter().zip(&self.circles) {
            if region.has(layer) { tools.intersect_with(circle) } else { tools.difference_with(circle) }
        }
        tools
    }

    /// Some of the tools, by their indices.
    pub fn among(&self, tools: impl IntoIterator<Item = usize>) -> impl Iterator<Item = (&Arc<str>, ToolState)> {
        tools.into_iter().map(|tool| (&self.names[tool], self.state(tool)))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, ToolState)> {
        self.among(0..self.names.len())
    }

    pub fn index(&self, tool: &str) -> Option<usize> {
        self.names.binary_search_by(|name| (**name).cmp(tool)).ok()
    }

    pub fn get(&self, tool: &str) -> Option<ToolState> {
        Some(self.state(self.index(tool)?))
    }

    /// The access to a tool that is named nowhere in the project.
    pub fn unnamed(&self) -> Access {
        if self.unbounded { Access::Allowed } else { Access::Blocked }
    }

    /// The access to any tool, named in the project or not.
    pub fn access(&self, tool: &str) -> Access {
        self.index(tool).map_or(self.unnamed(), |tool| self.accesses.get(tool))
    }

    /// The tools that the session has: the centre of the diagram.
    pub fn effective(&self) -> impl Iterator<Item = &Arc<str>> {
        self.inside(Region::CENTRE).into_ones().map(|tool| &self.names[tool])
    }
}

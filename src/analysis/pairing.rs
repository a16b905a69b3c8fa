//! The tools in which two sets differ, where each has names of its own.

use std::cmp::Ordering;
use std::sync::Arc;

use fixedbitset::{Block, FixedBitSet};

use crate::model::{Access, ToolNames, ToolSet};

const WORD: usize = Block::BITS as usize;

/// A tool's access in each set; `None` where that set does not name it.
pub type States = [Option<Access>; 2];

/// Worked out once for two policies, as all the sets of one share their names.
#[derive(Default)]
pub struct Pairing {
    names: [ToolNames; 2],
    /// In the order of the names.
    stretches: Vec<Stretch>,
}

/// Names that follow each other in both lists, or one name that only one list has.
struct Stretch {
    starts: [Option<usize>; 2],
    length: usize,
}

/// The bits from `start` on.
fn word(bits: &FixedBitSet, start: usize) -> Block {
    let block = |index: usize| bits.as_slice().get(index).copied().unwrap_or(0);
    let (index, shift) = (start / WORD, start % WORD);
    block(index) >> shift | block(index + 1).unbounded_shl((WORD - shift) as u32)
}

impl Pairing {
    fn of(names: [ToolNames; 2]) -> Self {
        let (mut stretches, mut at) = (Vec::<Stretch>::new(), [0, 0]);
        loop {
            let order = match (names[0].get(at[0]), names[1].get(at[1])) {
                (None, None) => return Self { names, stretches },
                (Some(old), Some(new)) => old.cmp(new),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            let starts = [order.is_le().then_some(at[0]), order.is_ge().then_some(at[1])];
            match stretches.last_mut().filter(|last| order.is_eq() && !last.starts.contains(&None)) {
                Some(last) => last.length += 1,
                None => stretches.push(Stretch { starts, length: 1 }),
            }
            at = [0, 1].map(|side| at[side] + usize::from(starts[side].is_some()));
        }
    }

    /// By name, the tools whose access differs and those that only one set names.
    pub fn differences(&mut self, sets: [&ToolSet; 2]) -> Vec<(Arc<str>, States)> {
        if (0..2).any(|side| !Arc::ptr_eq(&self.names[side], &sets[side].names)) {
            *self = Self::of(sets.map(|set| set.names.clone()));
        }
        let mut found = Vec::new();
        let mut add = |places: [Option<usize>; 2]| {
            let name = (0..2).find_map(|side| Some(sets[side].names[places[side]?].clone())).unwrap_or_default();
            found.push((name, [0, 1].map(|side| Some(sets[side].accesses.get(places[side]?)))));
        };
        for &Stretch { starts, length } in &self.stretches {
            let [Some(old), Some(new)] = starts else {
                add(starts);
                continue;
            };
            for offset in (0..length).step_by(WORD) {
                let planes = sets[0].accesses.planes().iter().zip(sets[1].accesses.planes());
                let differing =
                    planes.fold(0, |bits, (one, other)| bits | word(one, old + offset) ^ word(other, new + offset));
                let places = (0..WORD).take_while(|bit| differing >> bit != 0 && offset + bit < length);
                places
                    .filter(|bit| differing >> bit & 1 == 1)
                    .for_each(|bit| add([old, new].map(|at| Some(at + offset + bit))));
            }
        }
        found
    }
}

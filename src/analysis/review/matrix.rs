//! Agents × tools.

use std::cmp::Reverse;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::sessions::{self, Distinct, session_name};
use crate::model::{Access, Accesses, Cancel, Policy, Subject, Tone};
use crate::text::{Lang, visible};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    /// Sorted.
    pub tools: Arc<[Arc<str>]>,
    /// The agent tree, then each other context in which an agent's tools differ.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub subject: Subject,
    pub name: String,
    pub cells: Arc<Accesses>,
    /// A tool named nowhere in the project would pass too.
    pub unbounded: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Agents as in the tree, tools by name.
    #[default]
    Tree,
    Name,
    /// The agents with the most tools, and the tools with the most agents, first.
    Widest,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Each word narrows the agents if it is part of an agent's name, and the tools if it is part of a tool's.
    pub search: String,
    /// Keeps the agents and tools that have such a cell.
    pub only: Option<Access>,
    pub order: Order,
}

/// Indices into a matrix, in the order in which they are shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub rows: Vec<usize>,
    pub tools: Vec<usize>,
}

impl Access {
    /// In a table where most cells are blocked, those are the ones that fade.
    pub fn cell_tone(self) -> Tone {
        match self {
            Self::Blocked => Tone::Muted,
            Self::Unknown => Tone::Caution,
            _ => self.into(),
        }
    }
}

impl Row {
    /// The tools that at least one of the rows has.
    pub fn held_by<'a>(rows: impl IntoIterator<Item = &'a Self>) -> FixedBitSet {
        rows.into_iter().fold(FixedBitSet::new(), |any, row| &any | &row.cells.open())
    }
}

impl Matrix {
    pub fn of(policy: &dyn Policy, cancel: &Cancel) -> Self {
        let (subjects, in_tree) = sessions::all(policy);
        let (mut matrix, mut distinct) = (Self::default(), Distinct::new(in_tree));
        for (index, subject) in subjects.into_iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
            let set = policy.tools(&subject);
            let cells = Arc::new(set.accesses.compacted());
            matrix.tools = set.names;
            if distinct.admits(index, &subject, cells.clone()) {
                matrix.rows.push(Row { name: session_name(&subject), subject, cells, unbounded: set.unbounded });
            }
        }
        matrix
    }

    pub fn select(&self, filter: &Filter) -> Selection {
        let search = filter.search.to_lowercase();
        let words: Vec<&str> = search.split_whitespace().collect();
        let (mut rows, of_rows) = matching(self.rows.iter().map(|row| &*row.name), &words);
        let (mut tools, of_tools) = matching(self.tools.iter().map(|tool| &**tool), &words);
        if words.iter().any(|word| !of_rows.contains(word) && !of_tools.contains(word)) {
            return Selection::default();
        }
        let shown: FixedBitSet = tools.iter().copied().collect();
        if let Some(only) = filter.only {
            let mut found = FixedBitSet::new();
            rows.retain(|row| {
                let cells = self.rows[*row].cells.with(only);
                found.union_with(&cells);
                !cells.is_disjoint(&shown)
            });
            tools.retain(|tool| found.contains(*tool));
        }
        match filter.order {
            Order::Tree => {}
            Order::Name => rows.sort_by_cached_key(|row| self.rows[*row].name.to_lowercase()),
            Order::Widest => {
                let (shown, mut holders): (FixedBitSet, _) =
                    (tools.iter().copied().collect(), vec![0; self.tools.len()]);
                let open = |row: &usize| self.rows[*row].cells.open();
                rows.iter().flat_map(|row| open(row).into_ones()).for_each(|tool| holders[tool] += 1);
                rows.sort_by_cached_key(|row| Reverse(open(row).intersection_count(&shown)));
                tools.sort_by_key(|tool| Reverse(holders[*tool]));
            }
        }
        Selection { rows, tools }
    }

    /// Moves the tools that none of its agents has to the end.
    pub fn held_first(&self, mut selection: Selection) -> Selection {
        let held = Row::held_by(selection.rows.iter().map(|row| &self.rows[*row]));
        selection.tools.sort_by_key(|tool| !held.contains(*tool));
        selection
    }

    /// One line for each agent. No name in it is taken for a formula by a spreadsheet.
    pub fn csv(&self, selection: &Selection, lang: Lang) -> String {
        let labels = Access::ALL.map(|access| access.label().text(lang));
        let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
        let tools = selection.tools.iter().map(|tool| inert(&self.tools[*tool]));
        // Writing to memory cannot fail, and every record has the same length.
        let _ = writer.write_record([msg!("review-agent").text(lang)].into_iter().chain(tools));
        for row in selection.rows.iter().map(|row| &self.rows[*row]) {
            let cells = selection.tools.iter().map(|tool| &labels[row.cells.get(*tool) as usize]);
            let _ = writer.write_record([&inert(&row.name)].into_iter().chain(cells));
        }
        String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}

/// The names that hold one of the words, or all if none does; and the words that were found.
fn matching<'a, 'w>(names: impl Iterator<Item = &'a str>, words: &[&'w str]) -> (Vec<usize>, Vec<&'w str>) {
    let names: Vec<String> = names.map(str::to_lowercase).collect();
    let found: Vec<&str> = words.iter().copied().filter(|word| names.iter().any(|name| name.contains(word))).collect();
    let kept = (0..names.len()).filter(|at| found.is_empty() || found.iter().any(|word| names[*at].contains(word)));
    (kept.collect(), found)
}

/// Where the list separator is a semicolon, a spreadsheet may start a new cell after one, quoted or not.
fn inert(name: &str) -> String {
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let part = |part: &str| {
        let starts_formula = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA);
        format!("{}{part}", if starts_formula { "'" } else { "" })
    };
    visible(name).split_inclusive([';', ',']).map(part).collect()
}

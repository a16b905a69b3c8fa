//! Fitting labels into the rows of a region.

use super::Frame;

pub const HEIGHT: f32 = 20.0;
/// A block of rows can start at any multiple of this.
pub const STEP: f32 = 4.0;
const STEPS_IN_A_ROW: usize = 6;
const GAP: f32 = 4.0;

/// For each step from the top, the stretch in which a label of [`HEIGHT`] stays inside the region.
pub struct Room {
    pub stretches: Vec<Option<[f32; 2]>>,
    /// Labels start at the top left instead of gathering in the middle.
    pub flush: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Caption,
    Tool(usize),
    Count,
}

pub struct Labels<'a> {
    /// The width of a caption, which has the first row to itself.
    pub caption: Option<f32>,
    pub tools: &'a [f32],
    /// There are more tools than `tools` holds.
    pub truncated: bool,
    /// The width of the label that stands for the tools left out.
    pub count: f32,
}

struct Row {
    step: usize,
    stretch: [f32; 2],
    labels: Vec<(Label, f32)>,
    /// By the labels, each with its gap.
    used: f32,
}

impl Row {
    fn has_room(&self, width: f32) -> bool {
        self.used + width <= self.stretch[1] - self.stretch[0]
    }

    fn take(&mut self, label: Label, width: f32) -> bool {
        let fits = self.has_room(width);
        if fits {
            self.labels.push((label, width));
            self.used += width + GAP;
        }
        fits
    }

    fn drop_last(&mut self) -> bool {
        self.labels.pop().map(|(_, width)| self.used -= width + GAP).is_some()
    }
}

impl Room {
    /// As many labels as fit, in as compact and central a block as holds them.
    pub fn pack(&self, labels: &Labels<'_>) -> Vec<(Label, Frame)> {
        let width = |stretch: &Option<[f32; 2]>| stretch.map_or(0.0, |[left, right]| (right - left).powi(3));
        let total: f32 = self.stretches.iter().map(width).sum();
        let heart = self.stretches.iter().enumerate().map(|(step, s)| step as f32 * width(s)).sum::<f32>() / total;
        let cost = |rows: &[Row]| {
            let placed = |wanted: fn(Label) -> bool| {
                rows.iter().flat_map(|row| &row.labels).filter(move |(l, _)| wanted(*l)).count()
            };
            let (first, last) = (rows.first().map_or(0, |row| row.step), rows.last().map_or(0, |row| row.step));
            let astray = if self.flush { first as f32 } else { ((first + last) as f32 / 2.0 - heart).abs() };
            let shown = placed(|label| matches!(label, Label::Tool(_)));
            let accounted =
                shown == labels.tools.len() && !labels.truncated || placed(|label| label == Label::Count) > 0;
            let uncaptioned = placed(|label| label == Label::Caption) == 0;
            (!accounted, uncaptioned, std::cmp::Reverse(shown), (astray * 4.0) as usize + (last - first))
        };
        let narrowest = labels.tools.iter().copied().fold(f32::INFINITY, f32::min);
        let starts = (0..self.stretches.len()).filter(|start| self.stretches[*start].is_some());
        let best = starts.map(|start| self.rows_from(start, labels, narrowest)).min_by_key(|rows| cost(rows));
        best.iter().flatten().flat_map(|row| self.place(row)).collect()
    }

    fn rows_from(&self, start: usize, labels: &Labels<'_>, narrowest: f32) -> Vec<Row> {
        let steps = (start..self.stretches.len()).step_by(STEPS_IN_A_ROW);
        let mut free =
            steps.map_while(|step| Some(Row { step, stretch: self.stretches[step]?, labels: Vec::new(), used: 0.0 }));
        let mut rows = Vec::new();
        if let Some(width) = labels.caption {
            rows.extend(free.next().and_then(|mut row| row.take(Label::Caption, width).then_some(row)));
        }
        let captions = rows.len();
        let mut waiting: Vec<usize> = (0..labels.tools.len()).collect();
        for mut row in free {
            if waiting.is_empty() && !labels.truncated {
                break;
            }
            let mut next = 0;
            while let Some(&index) = waiting.get(next).filter(|_| row.has_room(narrowest)) {
                if row.take(Label::Tool(index), labels.tools[index]) { _ = waiting.remove(next) } else { next += 1 }
            }
            rows.push(row);
        }
        if !waiting.is_empty() || labels.truncated {
            // The count follows the last tool, and takes the place of as many as it must.
            let last_used = rows.iter().rposition(|row| !row.labels.is_empty()).map_or(0, |last| last + 1);
            let candidates = (last_used.saturating_sub(1).max(captions)..rows.len()).take(2).collect::<Vec<_>>();
            if !candidates.into_iter().any(|index| rows[index].take(Label::Count, labels.count)) {
                let wide_enough = |row: &&mut Row| row.stretch[1] - row.stretch[0] >= labels.count;
                if let Some(row) = rows[captions..].iter_mut().rfind(wide_enough) {
                    while !row.take(Label::Count, labels.count) && row.drop_last() {}
                }
            }
        }
        rows.retain(|row| !row.labels.is_empty());
        rows
    }

    fn place(&self, row: &Row) -> impl Iterator<Item = (Label, Frame)> {
        let [left, right] = row.stretch;
        let mut x = if self.flush { left } else { (left + right - (row.used - GAP)) / 2.0 };
        row.labels.iter().map(move |&(label, width)| {
            let frame = Frame { x, y: row.step as f32 * STEP, width, height: HEIGHT };
            x += width + GAP;
            (label, frame)
        })
    }
}

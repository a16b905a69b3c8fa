//! Rules and settings that differ, and what each difference does.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{Comparison, Evidence, Focus};
use super::{Change, Direction};
use crate::model::{Bearing, Question, Term};
use crate::text::Msg;

/// A term before and after; an entry of a list has only one of the two.
struct Delta([Option<Term>; 2]);

impl Delta {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.0.iter().flatten()
    }

    /// The same for every session that one edit of a file reaches.
    fn key(&self) -> impl std::hash::Hash + Eq + use<> {
        self.0.each_ref().map(|term| {
            term.as_ref().map(|term| (term.name.clone(), term.value.clone(), term.bearing, term.location.clone()))
        })
    }

    /// What is known of it without asking the evaluator.
    fn leaning(&self) -> Option<Direction> {
        use Bearing::{Code, Grant, Restriction, Rule, Scale, Setting};
        match self.0.each_ref().map(|term| term.as_ref().map(|term| term.bearing)) {
            [None | Some(Rule | Setting), None | Some(Rule | Setting)] => None,
            // Another term has made the setting apply or cease to, or one of its values shows in answers.
            [None | Some(Setting), Some(Scale(_))] | [Some(Scale(_)), None | Some(Setting)] => None,
            [Some(Scale(old)), Some(Scale(new))] if new == old => None,
            [Some(Scale(old)), Some(Scale(new))] if new > old => Some(Direction::Wider),
            [None, Some(Grant)] | [Some(Restriction), None] => Some(Direction::Wider),
            [Some(Scale(_)), Some(Scale(_))] | [Some(Grant | Code), None] | [None, Some(Restriction)] => {
                Some(Direction::Narrower)
            }
            _ => Some(Direction::Unknown),
        }
    }
}

fn is_entry(term: &Term) -> bool {
    matches!(term.bearing, Bearing::Rule | Bearing::Grant | Bearing::Restriction)
}

fn deltas([old, new]: &[Vec<Term>; 2]) -> Vec<Delta> {
    fn only_in(these: &[Term], others: &[Term]) -> Vec<Term> {
        let mut seen: FxHashSet<(&str, &str)> = others.iter().map(|term| (&*term.name, &*term.value)).collect();
        these.iter().filter(|term| seen.insert((&term.name, &term.value))).cloned().collect()
    }
    let mut deltas: Vec<Delta> = only_in(new, old).into_iter().map(|term| Delta([None, Some(term)])).collect();
    let settings =
        deltas.iter().enumerate().filter_map(|(at, delta)| Some((delta.terms().find(|term| !is_entry(term))?, at)));
    let mut settings: FxHashMap<_, usize> = settings.map(|(term, at)| (term.name.clone(), at)).collect();
    for term in only_in(old, new) {
        match (!is_entry(&term)).then(|| settings.remove(&term.name)).flatten() {
            Some(at) => deltas[at].0[0] = Some(term),
            None => deltas.push(Delta([Some(term), None])),
        }
    }
    deltas
}

/// A difference in the terms of one or more sessions.
struct Cause {
    delta: Delta,
    shared: Vec<Question>,
    evidence: Evidence,
    sessions: Vec<usize>,
}

fn distinct(questions: impl Iterator<Item = Question>) -> Vec<Question> {
    let mut seen = FxHashSet::default();
    questions.filter(|question| seen.insert(serde_json::to_vec(question).ok())).collect()
}

impl Comparison<'_> {
    pub(super) fn terms(&mut self) {
        for delta in deltas(&self.policies().map(|policy| policy.terms())) {
            let shared = self.shared_questions(&delta);
            let evidence = self.probe_all(Focus::Decision, |this, session| this.questions(session, &delta, &shared));
            self.conclude(&delta, evidence, Vec::new());
        }
        let mut causes: IndexMap<_, Cause> = IndexMap::new();
        for class in (0..self.classes.len()).take_while(|_| !self.cancel.is_cancelled()) {
            let first = self.classes[class][0];
            for delta in deltas(&self.on_both(first, |policy, subject| policy.session_terms(subject))) {
                let Cause { delta, shared, evidence, sessions } = causes.entry(delta.key()).or_insert_with(|| Cause {
                    shared: self.shared_questions(&delta),
                    delta,
                    evidence: Evidence::default(),
                    sessions: Vec::new(),
                });
                self.probe_class(class, Focus::Decision, evidence, |this, first| this.questions(first, delta, shared));
                sessions.extend(self.classes[class].iter().filter(|_| !self.sessions[first].optional));
            }
        }
        for Cause { delta, evidence, sessions, .. } in causes.into_values() {
            self.conclude(&delta, evidence, sessions);
        }
    }

    fn shared_questions(&self, delta: &Delta) -> Vec<Question> {
        let [old, new] = self.policies();
        distinct([new, old].into_iter().flat_map(|policy| delta.terms().flat_map(|term| policy.probes(term))))
    }

    fn questions(&self, session: usize, delta: &Delta, shared: &[Question]) -> Vec<Question> {
        let [old, new] = self.on_both(session, |policy, subject| {
            delta.terms().flat_map(|term| policy.session_probes(subject, term)).collect::<Vec<_>>()
        });
        [shared.to_vec(), distinct(new.into_iter().chain(old))].concat()
    }

    /// `sessions` are those whose term it is; none for a term of the whole project.
    fn conclude(&mut self, delta: &Delta, mut evidence: Evidence, sessions: Vec<usize>) {
        let summary = self.describe(delta);
        let [old, new] = delta.0.each_ref().map(|term| term.as_ref().and_then(|term| term.location.as_ref()));
        let (location, removed) = (new.or(old), new.is_none());
        let shown = |direction| evidence.shows(direction);
        let unproven = match delta.leaning() {
            Some(Direction::Wider) if !shown(Direction::Wider) => {
                evidence.discard(Direction::Unknown);
                Some((Direction::Unknown, msg!("change-looser", change = &summary)))
            }
            Some(Direction::Unknown) if !shown(Direction::Wider) && !shown(Direction::Unknown) => {
                Some((Direction::Unknown, msg!("change-opaque", change = &summary)))
            }
            Some(Direction::Narrower) if !shown(Direction::Narrower) => Some((Direction::Narrower, summary.clone())),
            _ => None,
        };
        if let Some((direction, summary)) = unproven {
            self.found.push(Change { removed, sessions, ..Change::new(direction, summary, location.cloned()) });
        }
        self.report(&summary, location, removed, evidence);
    }

    fn describe(&self, delta: &Delta) -> Msg {
        const LONGEST: usize = 160;
        let value = |side: usize, term: &Term| {
            let secret = term.bearing == Bearing::Opaque
                && term.location.as_ref().is_some_and(|at| self.secrets[side].lie_at(at));
            if secret || term.shown().len() > LONGEST && !is_entry(term) {
                msg!("change-value-hidden")
            } else {
                Msg::verbatim(term.shown())
            }
        };
        match &delta.0 {
            [None, Some(new)] if new.bearing == Bearing::Code => msg!("change-code-added", name = &*new.name),
            [_, Some(new)] if new.bearing == Bearing::Code => msg!("change-code-changed", name = &*new.name),
            [Some(old), None] if old.bearing == Bearing::Code => msg!("change-code-removed", name = &*old.name),
            [Some(old), Some(new)] => {
                msg!("change-setting", name = &*new.name, before = value(0, old), after = value(1, new))
            }
            [None, Some(new)] if is_entry(new) => msg!("change-entry-added", name = &*new.name, value = value(1, new)),
            [None, Some(new)] => msg!("change-setting-added", name = &*new.name, value = value(1, new)),
            [Some(old), None] if is_entry(old) => {
                msg!("change-entry-removed", name = &*old.name, value = value(0, old))
            }
            [Some(old), None] => msg!("change-setting-removed", name = &*old.name, value = value(0, old)),
            [None, None] => Msg::default(),
        }
    }
}

//! The caps on a script, and what it did that the engine's other side must know even if it never ends.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::text::Msg;

/// QuickJS asks whether to go on once in this many jumps and calls.
const STEPS_PER_POLL: usize = 10_000;

#[derive(Clone, Copy, Debug)]
pub struct Caps {
    /// Counted rather than timed, so that a busy machine gives the same answers.
    pub steps: usize,
    pub bytes: usize,
    /// For work inside built-in functions, which takes no steps.
    pub time: Duration,
}

impl Caps {
    pub const FULL: Self = Self { steps: 5_000_000, bytes: 64 << 20, time: Duration::from_secs(5) };
    /// For a handler that keeps running away.
    pub const SHORT: Self = Self { steps: 50_000, bytes: 8 << 20, time: Duration::from_secs(1) };
}

/// Why a run tells nothing about what the real runtime would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It used something that the engine does not offer.
    Needs(String),
    Time,
    Memory,
    Stack,
    /// It waits for something that never happens, and the runtime sets no timeout.
    Stalled,
    Cancelled,
    Engine(String),
}

impl Halt {
    pub fn is_runaway(&self) -> bool {
        matches!(self, Self::Time | Self::Memory)
    }

    pub fn message(&self) -> Msg {
        match self {
            Self::Needs(what) => msg!("hook-halt-needs", what = what),
            Self::Time => msg!("hook-halt-time"),
            Self::Memory => msg!("hook-halt-memory"),
            Self::Stack => msg!("hook-halt-stack"),
            Self::Stalled => msg!("hook-halt-stalled"),
            Self::Cancelled => msg!("hook-halt-cancelled"),
            Self::Engine(error) => msg!("hook-halt-engine", error = error),
        }
    }
}

/// A field of one of a handler's arguments; without a name, the whole argument.
pub type Read = (usize, Option<String>);

#[derive(Default)]
pub struct Meter {
    steps_left: AtomicUsize,
    bytes_allowed: AtomicUsize,
    stopped: AtomicBool,
    retired: AtomicBool,
    halt: Mutex<Option<Halt>>,
    reads: Mutex<Vec<Read>>,
}

impl Meter {
    pub fn grant(&self, caps: Caps) {
        self.steps_left.store(caps.steps, Relaxed);
        self.bytes_allowed.store(caps.bytes, Relaxed);
        self.reads().clear();
    }

    /// The run no longer counts, but goes on: a script that is loading may still show what it registers.
    pub fn spoil(&self, halt: Halt) {
        locked(&self.halt).get_or_insert(halt);
    }

    /// Forgets what spoilt the last run.
    pub fn clear(&self) {
        *locked(&self.halt) = None;
    }

    pub fn stop(&self, halt: Halt) {
        self.spoil(halt);
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// The engine may finish its firing, but cannot be rewound for another.
    pub fn retire(&self) {
        self.retired.store(true, Relaxed);
    }

    pub fn can_rewind(&self) -> bool {
        !self.is_stopped() && !self.retired.load(Relaxed)
    }

    pub fn halt(&self) -> Option<Halt> {
        locked(&self.halt).clone()
    }

    /// Whether the engine must stop now.
    pub fn poll(&self) -> bool {
        if self.steps_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(STEPS_PER_POLL)).is_err() {
            self.stop(Halt::Time);
        }
        self.is_stopped()
    }

    /// Whether the heap may grow by `size` from `used`. Once a script is stopped only small blocks are granted, which
    /// the engine needs to unwind.
    pub fn admits(&self, used: usize, size: usize) -> bool {
        let wanted = used.saturating_add(size);
        if wanted > self.bytes_allowed.load(Relaxed) {
            self.stop(Halt::Memory);
        }
        !self.is_stopped() || (size <= 4096 && wanted < 2 * Caps::FULL.bytes)
    }

    pub fn reads(&self) -> MutexGuard<'_, Vec<Read>> {
        locked(&self.reads)
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The caps on a script, and what it did that the engine's other side must know even if it never ends.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rquickjs::allocator::{Allocator, RustAllocator};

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
    halt: OnceLock<Halt>,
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
        self.halt.get_or_init(|| halt);
    }

    pub fn stop(&self, halt: Halt) {
        self.spoil(halt);
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn halt(&self) -> Option<Halt> {
        self.halt.get().cloned()
    }

    /// Whether the engine must stop now.
    pub fn poll(&self) -> bool {
        if self.steps_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(STEPS_PER_POLL)).is_err() {
            self.stop(Halt::Time);
        }
        self.is_stopped()
    }

    pub fn reads(&self) -> MutexGuard<'_, Vec<Read>> {
        self.reads.lock()
    }
}

/// Caps the engine's memory. QuickJS's own limit is an error that a script can catch and hide.
pub struct Heap {
    meter: Arc<Meter>,
    used: usize,
}

impl Heap {
    pub fn new(meter: Arc<Meter>) -> Self {
        Self { meter, used: 0 }
    }

    /// Once a script is stopped only small blocks are granted, which the engine needs to unwind.
    fn admits(&self, size: usize) -> bool {
        let (wanted, allowed) = (self.used.saturating_add(size), self.meter.bytes_allowed.load(Relaxed));
        if wanted > allowed {
            self.meter.stop(Halt::Memory);
        }
        !self.meter.is_stopped() || (size <= 4096 && wanted < 2 * Caps::FULL.bytes)
    }

    fn counted(&mut self, block: *mut u8) -> *mut u8 {
        if !block.is_null() {
            // SAFETY: the callers pass a block that `RustAllocator` has just returned.
            self.used += unsafe { RustAllocator::usable_size(block) };
        }
        block
    }
}

// SAFETY: every block comes from `RustAllocator` and goes back to it unchanged; this only counts and refuses.
unsafe impl Allocator for Heap {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        if self.admits(size) { self.counted(RustAllocator.alloc(size)) } else { std::ptr::null_mut() }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        let admitted = self.admits(count.saturating_mul(size));
        if admitted { self.counted(RustAllocator.calloc(count, size)) } else { std::ptr::null_mut() }
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the caller passes a live block of this allocator.
        unsafe {
            self.used -= RustAllocator::usable_size(block);
            RustAllocator.dealloc(block);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(size);
        }
        // SAFETY: the caller passes a live block of this allocator.
        let old = unsafe { RustAllocator::usable_size(block) };
        if !self.admits(size.saturating_sub(old)) {
            return std::ptr::null_mut();
        }
        // SAFETY: as above.
        let moved = unsafe { RustAllocator.realloc(block, size) };
        if !moved.is_null() {
            self.used -= old;
        }
        self.counted(moved)
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the caller passes a live block of this allocator.
        unsafe { RustAllocator::usable_size(block) }
    }
}

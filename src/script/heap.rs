//! An engine's memory: capped, and able to go back to how it once was.
//!
//! QuickJS keeps the whole state of a runtime in blocks from its allocator. So putting their bytes back undoes all
//! that scripts have done since, in far less time than it takes to load them again.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::ptr::{copy_nonoverlapping, null_mut};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::allocator::{Allocator, RustAllocator};
use rustc_hash::FxHashSet;

use super::meter::Meter;

/// The cap is kept here, since QuickJS's own limit is an error that a script can catch and hide.
#[derive(Clone)]
pub struct Heap {
    meter: Arc<Meter>,
    blocks: Rc<RefCell<Blocks>>,
}

/// Each block comes from `RustAllocator`, is still allocated, and stands in just one of the two lists.
#[derive(Default)]
struct Blocks {
    /// Those in use at the mark, with their bytes then. They stay allocated even if the engine frees them.
    marked: Vec<(*mut u8, Vec<MaybeUninit<u8>>)>,
    /// Those given out since.
    fresh: FxHashSet<*mut u8>,
    /// The bytes that the engine holds.
    used: usize,
}

impl Blocks {
    fn add(&mut self, block: *mut u8) -> *mut u8 {
        if !block.is_null() {
            // SAFETY: the callers pass a live block of `RustAllocator`.
            self.used += unsafe { RustAllocator::usable_size(block) };
            self.fresh.insert(block);
        }
        block
    }

    fn free_fresh(&mut self) {
        // SAFETY: each is live, and leaves the list as it is freed.
        self.fresh.drain().for_each(|block| unsafe { RustAllocator.dealloc(block) });
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        self.fresh.extend(self.marked.drain(..).map(|(block, _)| block));
        self.free_fresh();
    }
}

impl Heap {
    pub fn new(meter: Arc<Meter>) -> Self {
        Self { meter, blocks: Rc::default() }
    }

    /// Notes the state to go back to. A heap is marked only once.
    pub fn mark(&self) {
        let Blocks { marked, fresh, .. } = &mut *self.blocks.borrow_mut();
        assert!(marked.is_empty());
        marked.extend(std::mem::take(fresh).into_iter().map(|block| {
            // SAFETY: the block is live and this long, and its bytes are not taken to be initialised.
            (block, unsafe { std::slice::from_raw_parts(block.cast(), RustAllocator::usable_size(block)) }.to_vec())
        }));
    }

    /// Goes back to the mark.
    ///
    /// # Safety
    /// The engine must be idle, as at the mark. Rust must hold the very same JavaScript values as it did then, and the
    /// engine the very same Rust values.
    pub unsafe fn rewind(&self) {
        let blocks = &mut *self.blocks.borrow_mut();
        assert!(!blocks.marked.is_empty());
        blocks.free_fresh();
        blocks.used = 0;
        for (block, bytes) in &blocks.marked {
            // SAFETY: a marked block is never freed or resized.
            unsafe { copy_nonoverlapping(bytes.as_ptr(), block.cast(), bytes.len()) };
            blocks.used += bytes.len();
        }
    }

    fn admits(&self, size: usize) -> bool {
        self.meter.admits(self.blocks.borrow().used, size)
    }
}

// SAFETY: every block comes from `RustAllocator` and goes back to it once; this only counts, refuses and frees late.
unsafe impl Allocator for Heap {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        if self.admits(size) { self.blocks.borrow_mut().add(RustAllocator.alloc(size)) } else { null_mut() }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        let admitted = self.admits(count.saturating_mul(size));
        if admitted { self.blocks.borrow_mut().add(RustAllocator.calloc(count, size)) } else { null_mut() }
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        let mut blocks = self.blocks.borrow_mut();
        // SAFETY: the caller passes a live block of this allocator.
        unsafe {
            blocks.used -= RustAllocator::usable_size(block);
            if blocks.fresh.remove(&block) {
                RustAllocator.dealloc(block);
            }
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(size);
        }
        // SAFETY: the caller passes a live block of this allocator.
        let old = unsafe { RustAllocator::usable_size(block) };
        if !self.admits(size.saturating_sub(old)) {
            return null_mut();
        }
        let mut blocks = self.blocks.borrow_mut();
        let is_fresh = blocks.fresh.contains(&block);
        // SAFETY: as above.
        let moved = if is_fresh { unsafe { RustAllocator.realloc(block, size) } } else { RustAllocator.alloc(size) };
        if !moved.is_null() {
            if !is_fresh {
                // SAFETY: two live blocks, each at least this long.
                unsafe { copy_nonoverlapping(block, moved, old.min(size)) };
            }
            blocks.fresh.remove(&block);
            blocks.used -= old;
        }
        blocks.add(moved)
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the caller passes a live block of this allocator.
        unsafe { RustAllocator::usable_size(block) }
    }
}

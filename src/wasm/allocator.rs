//! talc, behind a cache of small blocks, and made to ask for memory in large steps.
//!
//! Judging a topic takes and frees a few small blocks, which the cache hands back without a search. Left alone, talc
//! grows memory a page at a time, and V8 may answer each growth with a full garbage collection.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::memory_size;
use std::cell::Cell;
use std::ptr::null_mut;
use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};

const PAGE: usize = 64 << 10;
const SMALLEST_STEP: usize = 1 << 20;
/// Small blocks are a multiple of this in size, and aligned to it.
const GRAIN: usize = 8;
const CLASSES: usize = 64;
/// Blocks kept of one size. The rest go back to talc, to be merged.
const DEEPEST_STACK: usize = 16;

/// Free blocks of one size. Each holds the address of the next.
struct Stack {
    top: Cell<*mut u8>,
    depth: Cell<usize>,
}

struct Allocator {
    talc: WasmDynamicTalc,
    stacks: [Stack; CLASSES],
}

// SAFETY: without the atomics feature, a WebAssembly instance has one thread.
#[cfg(not(target_feature = "atomics"))]
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator {
    talc: new_wasm_dynamic_allocator(),
    stacks: [const { Stack { top: Cell::new(null_mut()), depth: Cell::new(0) } }; CLASSES],
};

impl Allocator {
    /// The stack for a small block, and the layout that talc knows all the blocks of that stack by.
    #[inline(always)]
    fn class(&self, layout: Layout) -> Option<(&Stack, Layout)> {
        let class = (layout.size() - 1) / GRAIN;
        let stack = self.stacks.get(if layout.align() <= GRAIN { class } else { CLASSES })?;
        // SAFETY: the alignment is a power of two, and the size is small.
        Some((stack, unsafe { Layout::from_size_align_unchecked((class + 1) * GRAIN, GRAIN) }))
    }

    #[inline(always)]
    fn watching(&self, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let pages = memory_size(0);
        let block = allocate();
        if memory_size(0) != pages {
            self.grow_ahead();
        }
        block
    }

    /// A block that is taken and given back stays with talc, as room for what comes next.
    #[cold]
    fn grow_ahead(&self) {
        let Ok(layout) = Layout::from_size_align((memory_size(0) / 10 * PAGE).max(SMALLEST_STEP), 1) else { return };
        // SAFETY: the layout is not empty, and the block is freed with the layout that it was allocated with.
        unsafe {
            let block = self.talc.alloc(layout);
            if !block.is_null() {
                self.talc.dealloc(block, layout);
            }
        }
    }
}

// SAFETY: every block comes from talc and returns to it under one layout: that of its class, which is at least as
// large and as aligned as the caller's, or else the caller's own. A block on a stack is in no other use, and has room
// for an address.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, mut layout: Layout) -> *mut u8 {
        if let Some((stack, of_class)) = self.class(layout) {
            let block = stack.top.get();
            if !block.is_null() {
                stack.top.set(unsafe { block.cast::<*mut u8>().read() });
                stack.depth.set(stack.depth.get() - 1);
                return block;
            }
            layout = of_class;
        }
        self.watching(|| unsafe { self.talc.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, mut layout: Layout) {
        if let Some((stack, of_class)) = self.class(layout) {
            if stack.depth.get() < DEEPEST_STACK {
                unsafe { block.cast::<*mut u8>().write(stack.top.get()) };
                stack.top.set(block);
                return stack.depth.set(stack.depth.get() + 1);
            }
            layout = of_class;
        }
        unsafe { self.talc.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            if self.class(layout).is_none() && self.class(wanted).is_none() {
                return self.watching(|| self.talc.realloc(block, layout, size));
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

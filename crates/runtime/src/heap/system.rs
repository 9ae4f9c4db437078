//! Memory from the operating system, and hints about how it will be used.
//!
//! The first touch of each page of memory is a fault, which costs more than filling the page with
//! objects does. Linux can instead give 2 MiB at one fault, where a program has asked for that. And
//! memory that is about to be used again had better not go back to the system at all.

use std::alloc::{self, GlobalAlloc, Layout, System};
use std::ptr::NonNull;
use std::sync::Once;

pub(super) const HUGE_PAGE_BYTES: usize = 2 << 20;
/// Elsewhere so much alignment would only waste memory.
pub(super) const HUGE_PAGE_ALIGN: usize = match cfg!(target_os = "linux") {
    true => HUGE_PAGE_BYTES,
    false => super::Page::BYTES,
};

/// Memory from the system, which goes back when this is dropped.
pub(super) struct Block {
    pub(super) start: NonNull<u8>,
    layout: Layout,
}

impl Block {
    /// Its size must not be zero.
    pub(super) fn new(layout: Layout) -> Option<Self> {
        assert!(layout.size() > 0, "a block has room for something");
        #[cfg(target_os = "linux")]
        if is_huge_page(layout) {
            return map_huge_page().map(|start| Self { start, layout });
        }
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) })?;
        Some(Self { start, layout })
    }

    pub(super) fn bytes(&self) -> usize {
        self.layout.size()
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        if is_huge_page(self.layout) {
            // SAFETY: it was mapped with this size, and the heap has forgotten its pages.
            let _ = unsafe { rustix::mm::munmap(self.start.as_ptr().cast(), self.bytes()) };
            return;
        }
        // SAFETY: it was allocated with this layout, and the heap has forgotten its pages.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
    }
}

#[cfg(target_os = "linux")]
fn is_huge_page(layout: Layout) -> bool {
    layout.size() == HUGE_PAGE_BYTES && layout.align() == HUGE_PAGE_ALIGN
}

/// Among the allocator's own blocks, so much alignment would leave holes that never go back.
#[cfg(target_os = "linux")]
fn map_huge_page() -> Option<NonNull<u8>> {
    use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};

    let (bytes, access) = (HUGE_PAGE_BYTES, ProtFlags::READ | ProtFlags::WRITE);
    // SAFETY: the mapping is new. Twice the size holds an aligned block, and the rest is removed.
    unsafe {
        let mapped =
            mmap_anonymous(std::ptr::null_mut(), 2 * bytes, access, MapFlags::PRIVATE).ok()?;
        // The system maps downwards, so the highest block adjoins the last one, and joins its mapping.
        let before = bytes - mapped.addr() % bytes;
        let start = mapped.byte_add(before);
        let _ = munmap(mapped, before);
        if before < bytes {
            let _ = munmap(start.byte_add(bytes), bytes - before);
        }
        NonNull::new(start.cast()).inspect(|&start| advise_huge_pages(start, bytes))
    }
}

/// Asks for huge pages under a block, if it is large enough for one. It is only a hint.
#[cfg(target_os = "linux")]
pub(super) fn advise_huge_pages(start: NonNull<u8>, bytes: usize) {
    use rustix::mm::{Advice, madvise};

    /// Where the system's pages are larger, most blocks do not start on one, and get no hint.
    const SYSTEM_PAGE_BYTES: usize = 4096;

    if bytes < HUGE_PAGE_BYTES {
        return;
    }
    // With only a part of its mapping advised, a block could no longer be resized in place.
    let before = start.addr().get() % SYSTEM_PAGE_BYTES;
    let first_page = start.as_ptr().wrapping_sub(before);
    // SAFETY: this advice changes no byte, so it may cover the neighbours of the block.
    let _ = unsafe { madvise(first_page.cast(), before + bytes, Advice::LinuxHugepage) };
}

#[cfg(not(target_os = "linux"))]
pub(super) fn advise_huge_pages(_: NonNull<u8>, _: usize) {}

/// Keeps glibc from returning the memory of large cells at each collection, only to fault it in again.
///
/// It holds on to twice the largest block that has been freed, so this frees one of a nursery's size.
/// The block is never touched. Other allocators take no notice.
pub(super) fn expect_reuse() {
    static ONCE: Once = Once::new();
    let layout = Layout::new::<[u8; super::pace::MAX_NURSERY]>();
    // SAFETY: the size is not zero, and the block is freed with the layout that it was made with.
    ONCE.call_once(|| unsafe {
        let block = std::hint::black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
    });
}

//! What the heap tells the operating system about its memory.
//!
//! The first touch of each page of memory is a fault, which costs more than filling the page with
//! objects does. Linux can instead give 2 MiB at one fault, where a program has asked for that. And
//! memory that is about to be used again had better not go back to the system at all.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::NonNull;
use std::sync::Once;

/// The size of a huge page, and its alignment.
pub(super) const HUGE_PAGE_BYTES: usize = 2 << 20;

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

//! What the heap tells the operating system about its memory.
//!
//! The first touch of each page of memory is a fault, which costs more than filling the page with
//! objects does. Linux can instead give 2 MiB at one fault, where a program has asked for that.

use std::ptr::NonNull;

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

//! Memory for machine code, which is never writable and executable at once.

use std::io;
use std::sync::Arc;

use region::{Allocation, Protection};

/// Address space is reserved this much at a time, and costs nothing until it is written.
const CHUNK_BYTES: usize = 1 << 20;
/// A cache line, so that a function's speed does not depend on what was compiled before it.
const ALIGNMENT: usize = 64;

/// Functions packed one after another. Dropping it unmaps them all.
#[derive(Default)]
pub(crate) struct CodeMemory {
    chunks: Vec<Allocation>,
    /// The bytes taken of the last chunk.
    used: usize,
    /// Has a clone for each [`Jit`](crate::Jit) that may run the code.
    users: Arc<()>,
}

// SAFETY: the mappings belong to this value alone, and to no thread in particular.
unsafe impl Send for CodeMemory {}

/// Whether the system lets memory that has been written be executed.
pub(crate) fn can_be_executable() -> bool {
    let page = region::alloc(1, Protection::READ_WRITE);
    // SAFETY: the page is ours, and nothing uses it.
    let protect = |page: Allocation| unsafe {
        region::protect(page.as_ptr::<u8>(), page.len(), Protection::READ_EXECUTE)
    };
    page.and_then(protect).is_ok()
}

impl CodeMemory {
    pub(crate) fn add_user(&mut self) -> Arc<()> {
        self.users.clone()
    }

    /// Copies in code that does not depend on its address, and returns that address.
    ///
    /// The code before it on its page cannot run meanwhile. That is no matter to the one user that
    /// asked, but another may be running on another thread, and then the code gets a page of its own.
    pub(crate) fn add(&mut self, code: &[u8]) -> io::Result<usize> {
        let user_count = Arc::strong_count(&self.users) - 1;
        if user_count > 1 {
            // The offset in the page is kept, or all functions would compete for the same cache sets.
            self.used += region::page::size();
        }
        let start = self.reserve(code.len())?;
        // SAFETY: the range is inside a chunk, and holds no code yet.
        unsafe {
            region::protect(start, code.len(), Protection::READ_WRITE).map_err(io::Error::other)?;
            start.copy_from_nonoverlapping(code.as_ptr(), code.len());
            #[cfg(target_arch = "aarch64")]
            icache::clear_cache(start.cast(), code.len()).map_err(io::Error::other)?;
            region::protect(start, code.len(), Protection::READ_EXECUTE)
                .map_err(io::Error::other)?;
        }
        #[cfg(target_arch = "aarch64")]
        icache::pipeline_flush_mt().map_err(io::Error::other)?;
        Ok(start as usize)
    }

    fn reserve(&mut self, len: usize) -> io::Result<*mut u8> {
        let len = len.next_multiple_of(ALIGNMENT);
        if let Some(chunk) = self.chunks.last_mut()
            && self.used + len <= chunk.len()
        {
            let start = chunk.as_mut_ptr::<u8>().wrapping_add(self.used);
            self.used += len;
            return Ok(start);
        }
        let mut chunk = region::alloc(len.max(CHUNK_BYTES), Protection::READ_WRITE)
            .map_err(io::Error::other)?;
        let start = chunk.as_mut_ptr();
        self.chunks.push(chunk);
        self.used = len;
        Ok(start)
    }
}

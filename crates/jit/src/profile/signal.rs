//! Interrupts a thread, and shows its registers to a function of its own choice.
//!
//! Linux and macOS do that with a signal. Other systems are not supported, and nothing happens there.

pub(super) use system::{IS_SUPPORTED, Thread, listen};

/// Those of a thread at the moment that it was interrupted.
#[derive(Clone, Copy)]
pub(crate) struct Registers {
    pub(super) pc: usize,
    pub(super) sp: usize,
    fp: usize,
    #[cfg(target_arch = "aarch64")]
    lr: usize,
}

impl Registers {
    /// The pointer to the first frame that is whole, and the return address that comes before it, if any.
    ///
    /// On its first two instructions and on its last, a function has no frame, and the frame pointer is
    /// its caller's. A walk from there would leave that caller out.
    ///
    /// # Safety
    ///
    /// The thread must still be interrupted.
    #[cfg(target_arch = "x86_64")]
    pub(super) unsafe fn innermost_frame(self) -> (Option<usize>, usize) {
        const PUSH_RBP: u8 = 0x55;
        const RET: u8 = 0xc3;
        const RET_AND_POP: u8 = 0xc2;
        const MOV_RBP_RSP: [u8; 3] = [0x48, 0x89, 0xe5];
        // SAFETY: each byte that is read belongs to the instruction, if those before it have matched.
        let byte = |at: usize| unsafe { (self.pc as *const u8).add(at).read() };
        match byte(0) {
            // SAFETY: a return address is on top of the stack there.
            PUSH_RBP | RET | RET_AND_POP => (Some(unsafe { *(self.sp as *const usize) }), self.fp),
            _ if (0..3).map(byte).eq(MOV_RBP_RSP) => (None, self.sp),
            _ => (None, self.fp),
        }
    }

    /// # Safety
    ///
    /// As on x86-64.
    #[cfg(target_arch = "aarch64")]
    pub(super) unsafe fn innermost_frame(self) -> (Option<usize>, usize) {
        const PUSH_FP_LR: u32 = 0xa9bf_7bfd;
        const RET: u32 = 0xd65f_03c0;
        const MOV_FP_SP: u32 = 0x9100_03fd;
        // SAFETY: that is the instruction which the thread was about to run.
        match unsafe { (self.pc as *const u32).read() } {
            PUSH_FP_LR | MOV_FP_SP | RET => (Some(self.lr), self.fp),
            _ => (None, self.fp),
        }
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod system {
    use std::cell::Cell;
    use std::ffi::{c_int, c_void};

    use nix::libc::{siginfo_t, ucontext_t};
    use nix::sys::pthread::{Pthread, pthread_kill, pthread_self};
    use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};

    use super::Registers;

    pub(crate) const IS_SUPPORTED: bool = true;

    thread_local! {
        /// It points at a `&dyn Fn(Registers)` while the thread listens, and is null otherwise.
        static LISTENER: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
    }

    pub(crate) struct Thread(Pthread);

    // SAFETY: it is only the name of a thread, which some systems make a pointer.
    unsafe impl Sync for Thread {}

    impl Thread {
        /// The handler stays for good, as a signal may come after the last listener has gone.
        pub(crate) fn current() -> Self {
            let (handler, flags) = (SigHandler::SigAction(on_signal), SaFlags::SA_RESTART);
            let action = SigAction::new(handler, flags, SigSet::empty());
            // SAFETY: a listener does only what a signal handler may.
            let installed = unsafe { sigaction(Signal::SIGPROF, &action) };
            let unblocked = SigSet::from(Signal::SIGPROF).thread_unblock();
            installed.and(unblocked).expect("`SIGPROF` can be caught");
            Self(pthread_self())
        }

        /// # Safety
        ///
        /// The thread must be alive.
        pub(crate) unsafe fn interrupt(&self) {
            // Without the signal, the time goes to a later sample.
            let _ = pthread_kill(self.0, Signal::SIGPROF);
        }
    }

    /// The listener is called by the signal handler, and so must not allocate or wait.
    pub(crate) fn listen<T>(listener: &dyn Fn(Registers), run: impl FnOnce() -> T) -> T {
        struct Restore(*const ());

        impl Drop for Restore {
            fn drop(&mut self) {
                LISTENER.set(self.0);
            }
        }

        let _restore = Restore(LISTENER.replace((&raw const listener).cast()));
        run()
    }

    extern "C" fn on_signal(_: c_int, _: *mut siginfo_t, context: *mut c_void) {
        // SAFETY: `listen` is waiting with that listener, and the system passes a context.
        unsafe {
            if let Some(listener) = LISTENER.get().cast::<&dyn Fn(Registers)>().as_ref() {
                listener(registers(&*context.cast()));
            }
        }
    }

    fn registers(context: &ucontext_t) -> Registers {
        #[cfg(target_os = "linux")]
        let saved = &context.uc_mcontext;
        #[cfg(target_os = "macos")]
        // SAFETY: the system points it at the state of the thread.
        let saved = unsafe { &(*context.uc_mcontext).__ss };
        let words = cfg_select! {
            all(target_os = "linux", target_arch = "x86_64") => {{
                use nix::libc::{REG_RBP, REG_RIP, REG_RSP};
                [REG_RIP, REG_RSP, REG_RBP].map(|register| saved.gregs[register as usize])
            }}
            target_os = "linux" => [saved.pc, saved.sp, saved.regs[29], saved.regs[30]],
            target_arch = "x86_64" => [saved.__rip, saved.__rsp, saved.__rbp],
            _ => [saved.__pc, saved.__sp, saved.__fp, saved.__lr],
        };
        Registers {
            pc: words[0] as usize,
            sp: words[1] as usize,
            fp: words[2] as usize,
            #[cfg(target_arch = "aarch64")]
            lr: words[3] as usize,
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod system {
    use super::Registers;

    pub(crate) const IS_SUPPORTED: bool = false;

    pub(crate) struct Thread;

    impl Thread {
        pub(crate) fn current() -> Self {
            Self
        }

        pub(crate) unsafe fn interrupt(&self) {}
    }

    pub(crate) fn listen<T>(_: &dyn Fn(Registers), run: impl FnOnce() -> T) -> T {
        run()
    }
}

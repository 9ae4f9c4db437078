//! The engine: what scripts are given, and what they are allowed.

mod limits;
mod permissions;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use engine::{FolderLoader, Host, Loader, Options, Source, stdio};

pub use self::permissions::Permission;
use crate::declarations::Declarations;
use crate::interrupt::Watchlist;

/// The Rust functions and types that scripts may use, with their permissions and limits.
///
/// A new engine lets scripts compute, print, read the clock, sleep and use entropy, and nothing else.
/// A change to an engine applies to the scripts that it compiles afterwards. Engines share nothing, but
/// a clone shares its original's functions, writers and [`InterruptHandle`](crate::InterruptHandle).
#[derive(Clone)]
pub struct Engine {
    pub(crate) declarations: Declarations,
    pub(crate) watchlist: Arc<Watchlist>,
    pub(crate) modules: Modules,
    pub(crate) options: Options,
    permissions: Vec<Permission>,
    out: SharedWriter,
    err: SharedWriter,
}

/// What runs scripts. Both give the same results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The bytecode interpreter, which loads a script sooner.
    Vm,
    /// Machine code. It is the default with the `jit` feature; without that, or on a processor that
    /// it does not support, the VM runs instead.
    Jit,
}

type FindModule = dyn Fn(&[&str]) -> Result<Option<Source>, String> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Modules(Option<Arc<FindModule>>);

#[derive(Clone)]
struct SharedWriter(Arc<Mutex<dyn Write + Send>>);

impl Engine {
    /// An engine with no registrations, and only the default limit on call depth.
    /// Scripts print to the process's standard output and standard error.
    pub fn new() -> Self {
        Self {
            declarations: Declarations::default(),
            watchlist: Arc::default(),
            modules: Modules(None),
            options: Options {
                // The host's threads are its own to start.
                jobs: Some(NonZeroUsize::MIN),
                ..Options::default()
            },
            permissions: permissions::ALLOWED_AT_FIRST.to_vec(),
            out: SharedWriter::new(stdio::Stdout::default()),
            err: SharedWriter::new(stdio::Stderr::default()),
        }
    }

    /// Lets `use a::b` load `a/b.eld` from this folder.
    pub fn set_module_folder(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        let loader = FolderLoader::new(folder.as_ref());
        self.modules = Modules(Some(Arc::new(move |path| loader.clone().load(path))));
        self
    }

    /// Lets `use` load modules from a closure, which is given a path such as `a::b`. It returns
    /// `None` if there is no such module, as it may be asked about paths that name an item.
    pub fn set_module_loader(
        &mut self,
        find: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.modules = Modules(Some(Arc::new(move |path| {
            let name = format!("{}.eld", path.join("/"));
            Ok(find(&path.join("::")).map(|text| Source {
                name,
                text: text.into(),
            }))
        })));
        self
    }

    /// Sends what `print` writes to a writer. It has all arrived when a call returns.
    ///
    /// A write is not cut short. A writer that may block for long can give up after a moment with
    /// [`io::ErrorKind::Interrupted`]: it is then tried again, unless the script has been stopped.
    pub fn set_output(&mut self, writer: impl Write + Send + 'static) -> &mut Self {
        self.out = SharedWriter::new(writer);
        self
    }

    /// Sends what `eprint` writes to a writer.
    pub fn set_error_output(&mut self, writer: impl Write + Send + 'static) -> &mut Self {
        self.err = SharedWriter::new(writer);
        self
    }

    /// Chooses what runs scripts.
    pub fn set_backend(&mut self, backend: Backend) -> &mut Self {
        self.options.engine = match backend {
            Backend::Vm => engine::Engine::Vm,
            Backend::Jit => engine::Engine::Jit,
        };
        self
    }

    /// Collects garbage at every allocation, which is slow. It is for tests, to show at once what
    /// depends on when the collector runs.
    pub fn set_collect_always(&mut self, is_on: bool) -> &mut Self {
        self.options.collect_always = is_on;
        self
    }

    /// What its scripts may touch.
    pub(crate) fn host(&self) -> Host {
        let (out, err) = (Box::new(self.out.clone()), Box::new(self.err.clone()));
        Host {
            capabilities: self.capabilities(),
            out,
            err,
            is_buffered: false,
        }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine")
            .field("permissions", &self.permissions)
            .finish_non_exhaustive()
    }
}

impl Loader for Modules {
    fn has_files(&self) -> bool {
        self.0.is_some()
    }

    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let find = self.0.as_ref().ok_or("the host allows no modules")?;
        // The closure is the host's, so its panic is no bug of the compiler's.
        catch_unwind(AssertUnwindSafe(|| find(path))).unwrap_or_else(|payload| {
            let message = cancellation::panic_message(&*payload);
            Err(format!("the host's module loader panicked: {message}"))
        })
    }
}

impl SharedWriter {
    fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(writer)))
    }
}

impl Write for SharedWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .flush()
    }
}

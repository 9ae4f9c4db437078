//! The engine: what scripts are given, and what they are allowed.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use engine::{Capabilities, FolderLoader, Host, Loader, Options, Source, stdio};

use crate::InterruptHandle;
use crate::declarations::Declarations;

/// The Rust functions and types that scripts may use, with their permissions and limits.
///
/// A new engine lets scripts compute and print, and nothing else. A change to an engine applies to
/// the scripts that it loads afterwards. Engines share nothing, but a clone shares its original's
/// functions, writers and [`InterruptHandle`].
#[derive(Clone)]
pub struct Engine {
    pub(crate) declarations: Declarations,
    pub(crate) interrupt: InterruptHandle,
    pub(crate) modules: Modules,
    pub(crate) options: Options,
    permissions: Vec<Permission>,
    out: SharedWriter,
    err: SharedWriter,
}

/// Something outside the script that it can use only if [allowed](Engine::allow).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Permission {
    /// `std::fs`, `std::csv::read` and `std::path::absolute`, on every file that the process can reach.
    Files,
    /// `std::env::var`, and a local time zone other than UTC.
    Environment,
    /// Reading the process's standard input through `std::io`.
    Stdin,
    /// `std::process::exit`, which ends the call with [`ErrorKind::Exit`](crate::ErrorKind). It
    /// never ends the host.
    Exit,
    /// `std::process::run` and `read`. A child can do all that the host can, whatever else is allowed.
    Processes,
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
pub(crate) struct Modules(Arc<FindModule>);

#[derive(Clone)]
struct SharedWriter(Arc<Mutex<dyn Write + Send>>);

impl Engine {
    /// An engine with no registrations, no permissions and only the default limit on call depth.
    /// Scripts print to the process's standard output and standard error.
    pub fn new() -> Self {
        Self {
            declarations: Declarations::default(),
            interrupt: InterruptHandle::new(),
            modules: Modules(Arc::new(|_| Err("the host allows no modules".to_owned()))),
            options: Options::default(),
            permissions: Vec::new(),
            out: SharedWriter::new(stdio::Stdout::default()),
            err: SharedWriter::new(stdio::Stderr::default()),
        }
    }

    /// Grants a permission.
    pub fn allow(&mut self, permission: Permission) -> &mut Self {
        self.permissions.push(permission);
        self
    }

    /// Lets `use a::b` load `a/b.eld` from this folder.
    pub fn set_module_folder(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        let loader = FolderLoader::new(folder.as_ref());
        self.modules = Modules(Arc::new(move |path| loader.clone().load(path)));
        self
    }

    /// Lets `use` load modules from a closure, which is given a path such as `a::b`. It returns
    /// `None` if there is no such module, as it may be asked about paths that name an item.
    pub fn set_module_loader(
        &mut self,
        find: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.modules = Modules(Arc::new(move |path| {
            let name = format!("{}.eld", path.join("/"));
            Ok(find(&path.join("::")).map(|text| Source {
                name,
                text: text.into(),
            }))
        }));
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

    /// Limits the live objects of each script, and each value that the host takes from one, to so
    /// many bytes. Memory that an [`Opaque`] value owns indirectly is not counted.
    pub fn set_memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.options.limits.memory = Some(bytes);
        self
    }

    /// Limits the running time of each load, evaluation and call. Compiling is not covered, and a
    /// host function is not cut short.
    pub fn set_time_limit(&mut self, limit: Duration) -> &mut Self {
        self.options.limits.time = Some(limit);
        self
    }

    /// Limits how deep calls may nest. An inlined call does not count, and the JIT counts by the
    /// stack that is used, so a script may get somewhat deeper.
    pub fn set_depth_limit(&mut self, calls: usize) -> &mut Self {
        self.options.limits.depth = calls;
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

    /// A handle that stops this engine's scripts, whenever they were loaded.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.interrupt.clone()
    }

    /// What its scripts may touch.
    pub(crate) fn host(&self) -> Host {
        let allows = |permission| self.permissions.contains(&permission);
        let capabilities = Capabilities {
            files: allows(Permission::Files),
            environment: allows(Permission::Environment),
            exit: allows(Permission::Exit),
            processes: allows(Permission::Processes),
            stdin: allows(Permission::Stdin),
            ..Capabilities::default()
        };
        let (out, err) = (Box::new(self.out.clone()), Box::new(self.err.clone()));
        Host {
            capabilities,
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
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        // The closure is the host's, so its panic is no bug of the compiler's.
        catch_unwind(AssertUnwindSafe(|| (self.0)(path))).unwrap_or_else(|payload| {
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

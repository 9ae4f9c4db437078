//! What a host may grant or deny, and which native functions need it.

use mir::Native;

/// Something that a program may do only if its host allows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capability {
    Files,
    Environment,
    Stdin,
    Exit,
    Processes,
    Clock,
    Sleep,
    Entropy,
}

/// What the host has granted. By default that is the clock, sleep and entropy, which change nothing.
pub struct Capabilities {
    pub files: bool,
    pub environment: bool,
    pub exit: bool,
    pub processes: bool,
    /// Reading the standard input of the process.
    pub stdin: bool,
    pub clock: bool,
    pub sleep: bool,
    pub entropy: bool,
    /// What `env::args` returns.
    pub args: Vec<String>,
    /// What `env::is_testing` returns.
    pub is_testing: bool,
}

impl Capability {
    /// Those without which a native fails, whatever its arguments are.
    ///
    /// The methods of an open file need none. A process also needs `Files` if it is given a folder.
    pub fn needed_by(native: Native) -> &'static [Self] {
        use Native::*;
        match native {
            FsRead | FsWrite | FsAppend | FsExists | FsList | FsReadBytes | FsWriteBytes
            | FsCopy | FsIsDir | FsIsFile | FsMetadata | FsCreateDir | FsRemove | FsRename
            | FsRemoveAll | FsStartWalk | FsContinueWalk | FileOpen | FileCreate | FileAppend
            | PathAbsolute => &[Self::Files],
            FsTempDir => &[Self::Files, Self::Entropy],
            IoReadLine | IoReadAll | IoNextLine | IoReadBytes => &[Self::Stdin],
            EnvVar => &[Self::Environment],
            ProcessExit => &[Self::Exit],
            ProcessRun => &[Self::Processes],
            TimeNow | TimeClock | DateTimeNow => &[Self::Clock],
            TimeSleep => &[Self::Sleep],
            RandomEntropy => &[Self::Entropy],
            _ => &[],
        }
    }

    pub(crate) fn may_be_needed_by(self, native: Native) -> bool {
        Self::needed_by(native).contains(&self)
            || (native, self) == (Native::ProcessRun, Self::Files)
    }

    /// What follows "the host does not allow this program to".
    pub(crate) fn action(self) -> &'static str {
        match self {
            Self::Files => "use files",
            Self::Environment => "read the environment",
            Self::Stdin => "read standard input",
            Self::Exit => "exit the process",
            Self::Processes => "run other programs",
            Self::Clock => "read the clock",
            Self::Sleep => "sleep",
            Self::Entropy => "use entropy",
        }
    }
}

impl Capabilities {
    pub(crate) fn allows(&self, capability: Capability) -> bool {
        match capability {
            Capability::Files => self.files,
            Capability::Environment => self.environment,
            Capability::Stdin => self.stdin,
            Capability::Exit => self.exit,
            Capability::Processes => self.processes,
            Capability::Clock => self.clock,
            Capability::Sleep => self.sleep,
            Capability::Entropy => self.entropy,
        }
    }
}

impl Default for Capabilities {
    fn default() -> Self {
        Self {
            files: false,
            environment: false,
            exit: false,
            processes: false,
            stdin: false,
            clock: true,
            sleep: true,
            entropy: true,
            args: Vec::new(),
            is_testing: false,
        }
    }
}

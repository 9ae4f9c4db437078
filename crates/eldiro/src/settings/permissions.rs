//! What a script may touch, and what it would need.

mod needed;

use engine::Capabilities;
use runtime::Capability;

use crate::{Engine, Program};

/// Something outside the script that it can use only if [allowed](Engine::allow).
///
/// A new engine allows the clock, sleep and entropy. Once those are [denied](Engine::deny) too, a script
/// can learn nothing but what the host tells it.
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
    /// `std::time::now` and `clock`, `DateTime::now` and `Date::today`.
    Clock,
    /// `std::time::sleep`, which blocks the thread and uses no fuel while it does.
    Sleep,
    /// `Rng::from_entropy`, and the random name of a `std::fs::temp_dir`.
    Entropy,
}

const CAPABILITIES: [(Permission, Capability); 8] = [
    (Permission::Files, Capability::Files),
    (Permission::Environment, Capability::Environment),
    (Permission::Stdin, Capability::Stdin),
    (Permission::Exit, Capability::Exit),
    (Permission::Processes, Capability::Processes),
    (Permission::Clock, Capability::Clock),
    (Permission::Sleep, Capability::Sleep),
    (Permission::Entropy, Capability::Entropy),
];

pub(super) const ALLOWED_AT_FIRST: [Permission; 3] =
    [Permission::Clock, Permission::Sleep, Permission::Entropy];

impl Engine {
    /// Grants a permission.
    pub fn allow(&mut self, permission: Permission) -> &mut Self {
        self.deny(permission).permissions.push(permission);
        self
    }

    /// Takes a permission away. A script that needs it still loads, and fails where it uses it.
    pub fn deny(&mut self, permission: Permission) -> &mut Self {
        self.permissions.retain(|&it| it != permission);
        self
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        let allows = |permission| self.permissions.contains(&permission);
        Capabilities {
            files: allows(Permission::Files),
            environment: allows(Permission::Environment),
            exit: allows(Permission::Exit),
            processes: allows(Permission::Processes),
            stdin: allows(Permission::Stdin),
            clock: allows(Permission::Clock),
            sleep: allows(Permission::Sleep),
            entropy: allows(Permission::Entropy),
            ..Capabilities::default()
        }
    }
}

impl Program {
    /// The permissions without which some part of the script may fail, whether or not the engine has
    /// granted them. They are in the order of [`Permission`], and nothing is run to find them.
    ///
    /// The parts are its top-level statements, those of its modules, each of its functions, and all
    /// that these may call. A function of a module that nothing calls does not count.
    pub fn permissions(&self) -> Vec<Permission> {
        let compilation = &self.0.compilation;
        let needed = needed::needed_capabilities(compilation.checked.db(), compilation.scopes[0]);
        let rows = CAPABILITIES.into_iter();
        rows.filter_map(|(permission, capability)| {
            needed.contains(&capability).then_some(permission)
        })
        .collect()
    }
}

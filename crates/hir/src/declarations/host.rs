//! The declarations that only a host has: modules, and variables whose values the host gives.

use smol_str::format_smolstr;

use super::collect::Collector;
use super::{FILE_SCOPE, GlobalSite, ModSite, Site};
use crate::error::HostError;
use crate::{Definition, GlobalId, ImplId};

impl Collector {
    /// Names the scope that has just been entered, which is the inside of `def`.
    pub(super) fn mod_def(&mut self, def: &ast::ModDef) {
        let around = self.out.scopes[self.scope].parent.unwrap_or(FILE_SCOPE);
        // One with no name is still no block, or each `pub` in it would be a second error.
        let name = def.name();
        let own_name = name.as_ref().map_or("", |it| it.text());
        let path = match &self.out.scopes[around].path {
            Some(outer) => format_smolstr!("{outer}::{own_name}"),
            None => own_name.into(),
        };
        self.out.scopes[self.scope].path = Some(path.clone());
        let Some(name) = name else { return };
        if path == "std" || path.starts_with("std::") {
            return self.report(name.text_range(), HostError::ModuleNamedStd);
        }
        let site = Site {
            scope: around,
            ..self.site(def.syntax(), &name, true)
        };
        let inside = self.scope;
        self.out.mods.push(ModSite { site, path, inside });
    }

    /// No code gives the variable its value, so like an item it is visible in all of its scope.
    pub(super) fn host_variable(&mut self, def: &ast::VariableDef) {
        if let Some(id) = self.valueless(def) {
            self.define(Definition::Global(id));
        }
    }

    pub(super) fn constant(&mut self, owner: ImplId, def: &ast::VariableDef) {
        if let Some(id) = self.valueless(def) {
            self.out.constants.push((owner, id));
        }
    }

    fn valueless(&mut self, def: &ast::VariableDef) -> Option<GlobalId> {
        if let Some(value) = def.value() {
            self.report(value.range(), HostError::Value);
        }
        self.out.globals.push(GlobalSite {
            site: self.site(def.syntax(), &def.name()?, def.is_pub()),
            mutable: def.is_mut(),
            visible_from: 0.into(),
        });
        Some(GlobalId::new(self.module, self.out.globals.len() - 1))
    }
}

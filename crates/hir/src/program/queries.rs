//! What there is to say about a definition: its name, place, documentation and uses.
//!
//! The HIR holds no positions, so these answers come from the declarations and the source maps.
//! Error messages and the editor ask them; no later stage needs them to do its own work.

use diagnostics::Span;
use syntax::SyntaxNode;
use text_size::TextRange;

use crate::declarations::Site;
use crate::*;

impl Program {
    pub fn name(&self, def: Definition) -> &str {
        match def {
            Definition::Module(module) => self
                .module_path(module)
                .rsplit("::")
                .next()
                .unwrap_or_default(),
            Definition::Builtin(ty) => ty.name(),
            Definition::Local(body, local) => &self.body(body).db[local].name,
            // Read from the text, since the signature that declares it may be the one being lowered.
            Definition::TypeParam(..) => {
                let span = self.span(def);
                &self.file_text(span.file)[span.range]
            }
            _ => def
                .module()
                .and_then(|module| self.declarations(module).site(def))
                .map_or("", |site| &site.name),
        }
    }

    /// What sort of thing a definition is, in the user's words: `struct`, `method`.
    pub fn noun(&self, def: Definition) -> &'static str {
        match def {
            Definition::Module(_) => "module",
            Definition::Builtin(_) => "type",
            Definition::Adt(id) => {
                match self.declarations(id.module).adts[id.index as usize].kind {
                    AdtKind::Struct => "struct",
                    AdtKind::Enum => "enum",
                    AdtKind::Opaque => "type",
                }
            }
            Definition::Trait(_) => "trait",
            Definition::TypeParam(..) => "type parameter",
            Definition::Variant(id) if self.is_enum(id.adt) => "variant",
            Definition::Variant(_) => "struct",
            Definition::Field(_) => "field",
            Definition::Function(id) => {
                match self.declarations(id.module).functions[id.index as usize].1 {
                    Owner::Module | Owner::Block => "function",
                    Owner::Impl(_) | Owner::Trait(_) => "method",
                }
            }
            Definition::Global(_) | Definition::Local(..) => "variable",
        }
    }

    /// The name where it is defined. A module has its start, and a built-in type the prelude's.
    pub fn span(&self, def: Definition) -> Span {
        let module = def.module().unwrap_or(self.prelude());
        let range = match def {
            Definition::Local(body, local) => Some(self.source_map(body).local(local)),
            Definition::TypeParam(owner, index) => self.type_param_range(owner, index),
            _ => self
                .declarations(module)
                .site(def)
                .map(|site| site.name_range),
        };
        Span::new(module.file(), range.unwrap_or_default())
    }

    fn type_param_range(&self, owner: ItemId, index: u32) -> Option<TextRange> {
        let node = self.site(owner).node.to_node(&self.syntax(owner.module()));
        let param = crate::signatures::type_params(&node).nth(index as usize)?;
        Some(param.name()?.text_range())
    }

    /// The header of an `impl`, up to its brace.
    pub fn impl_span(&self, id: ImplId) -> Span {
        Span::new(id.module.file(), self.site(ItemId::Impl(id)).name_range)
    }

    /// The name of a test.
    pub fn test_span(&self, id: TestId) -> Span {
        Span::new(
            id.module.file(),
            self.declarations(id.module).tests[id.index as usize].name_range,
        )
    }

    /// The whole declaration of an item, variant or field.
    pub fn declaration(&self, def: Definition) -> Option<SyntaxNode> {
        let declarations = self.declarations(def.module()?);
        declarations
            .site(def)?
            .node
            .try_to_node(&declarations.root())
    }

    /// The range of the text that holds a body: a whole function, test or file.
    pub fn body_range(&self, body: BodyId) -> TextRange {
        let declarations = self.declarations(body.module());
        match declarations.body_site(body) {
            Some(site) => site.node.text_range(),
            None => declarations.scopes[0].range,
        }
    }

    /// Orders items by their modules, and then as they are written, nested ones last.
    pub fn position(&self, item: ItemId) -> impl Ord + use<> {
        (item.module(), self.site(item).position())
    }

    fn site(&self, item: ItemId) -> &Site {
        let declarations = self.declarations(item.module());
        match item {
            ItemId::Function(id) => &declarations.functions[id.index as usize].0,
            ItemId::Adt(id) => &declarations.adts[id.index as usize].site,
            ItemId::Impl(id) => &declarations.impls[id.index as usize].0,
            ItemId::Global(id) => &declarations.globals[id.index as usize].site,
        }
    }

    /// The types that each item of a module writes in its header.
    pub fn written_types(&self, module: ModuleId) -> impl Iterator<Item = (ItemId, &Database)> {
        let items = &self[module].items;
        let functions = (0..items.functions.len()).map(move |it| FunctionId::new(module, it));
        let others = self[module].source_maps.keys().copied();
        let ids = functions.map(ItemId::Function).chain(others);
        ids.map(|item| (item, self.header(item)))
    }

    /// The types that an item writes in its header.
    pub fn header(&self, item: ItemId) -> &Database {
        match item {
            ItemId::Function(id) => &self[id].db,
            ItemId::Adt(id) => &self[id].db,
            ItemId::Impl(id) => &self[id].db,
            ItemId::Global(id) => &self[id].db,
        }
    }

    /// The type parameters that an item declares itself.
    pub fn type_params(&self, item: ItemId) -> &[TypeParam] {
        match item {
            ItemId::Function(id) => &self[id].generics,
            ItemId::Adt(id) => &self[id].generics,
            ItemId::Impl(id) => &self[id].generics,
            ItemId::Global(_) => &[],
        }
    }

    /// Where the types of an item's [header](Self::header) are.
    pub fn header_source_map(&self, item: ItemId) -> &SourceMap {
        match item {
            ItemId::Function(id) => self[id.module].headers[id.index as usize].source_map(),
            _ => &self[item.module()].source_maps[&item],
        }
    }

    /// The `##` comment above a definition.
    pub fn docs(&self, def: Definition) -> Option<String> {
        if let Definition::Module(module) = def {
            return ast::Root::cast(self.syntax(module))?.docs();
        }
        let node = self.declaration(def)?;
        match ast::Stmt::cast(node.clone()) {
            Some(ast::Stmt::VariableDef(it)) => it.docs(),
            Some(ast::Stmt::FnDef(it)) => it.docs(),
            Some(ast::Stmt::StructDef(it)) => it.docs(),
            Some(ast::Stmt::EnumDef(it)) => it.docs(),
            Some(ast::Stmt::TraitDef(it)) => it.docs(),
            _ if matches!(def, Definition::Variant(_)) => ast::Variant::cast(node)?.docs(),
            _ => ast::FieldDef::cast(node)?.docs(),
        }
    }

    /// Every use of a name in a module that can be resolved without types.
    pub fn references(&self, module: ModuleId) -> impl Iterator<Item = Reference> {
        let maps = self
            .bodies(module)
            .into_iter()
            .map(|body| self.source_map(body));
        let headers = self[module].headers.iter().map(|it| it.source_map());
        (self[module].references.iter())
            .chain(headers.chain(maps).flat_map(|map| map.references()))
            .copied()
    }

    /// The modules outside the library, in the order that they were added.
    pub fn own_modules(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (library::FILES.len()..self.module_count()).map(|index| ModuleId(index as u32))
    }

    /// Every use outside the library that can be resolved without types, in the order of the text.
    pub fn uses(&self, def: Definition) -> Vec<Span> {
        let in_module = |module: ModuleId| {
            let uses = self.references(module).filter(move |it| it.def == def);
            uses.map(move |it| Span::new(module.file(), it.range))
        };
        let mut spans: Vec<_> = self.own_modules().flat_map(in_module).collect();
        spans.sort_by_key(|span| (span.file, span.range.start()));
        spans
    }
}

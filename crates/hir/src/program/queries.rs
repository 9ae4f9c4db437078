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
            Definition::Label(body, label) => &self.body(body).db[label].name,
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
            Definition::Alias(_) => "type alias",
            Definition::Trait(_) => "trait",
            Definition::TypeParam(..) => "type parameter",
            Definition::Variant(id) if self.is_enum(id.adt) => "variant",
            Definition::Variant(_) => "struct",
            Definition::Field(_) => "field",
            Definition::Function(id) if self.default_of(id).is_some() => "default",
            Definition::Function(id) => {
                match self.declarations(id.module).functions[id.index as usize].1 {
                    Owner::Module | Owner::Block => "function",
                    Owner::Impl(_) | Owner::Trait(_) => "method",
                }
            }
            Definition::Global(_) | Definition::Local(..) => "variable",
            Definition::Label(..) => "label",
        }
    }

    /// The name where it is defined. A file has its start, and a built-in type the prelude's.
    pub fn span(&self, def: Definition) -> Span {
        if let Some((module, site)) = self.site_of(def) {
            return Span::new(module.file(), site.name_range);
        }
        let module = def.module().unwrap_or(self.prelude());
        let range = match def {
            Definition::Local(body, local) => Some(self.source_map(body).local(local)),
            Definition::Label(body, label) => Some(self.source_map(body).labels[label]),
            Definition::TypeParam(owner, index) => self.type_param_range(owner, index),
            _ => None,
        };
        Span::new(module.file(), range.unwrap_or_default())
    }

    /// Where an item, a variant, a field or a host's `mod` is written, and in which module's text.
    fn site_of(&self, def: Definition) -> Option<(ModuleId, &Site)> {
        match def {
            Definition::Module(module) => self.host_module_site(module),
            _ => def
                .module()
                .and_then(|module| Some((module, self.declarations(module).site(def)?))),
        }
    }

    fn type_param_range(&self, owner: ItemId, index: u32) -> Option<TextRange> {
        let owner = self.generic_item(owner);
        let root = match owner {
            ItemId::Function(id) => self.syntax_with(id),
            _ => self.declarations(owner.module()).root(),
        };
        let node = self.site(owner).node.to_node(&root);
        let param = crate::resolver::type_params(&node).nth(index as usize)?;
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
        let (module, site) = self.site_of(def)?;
        site.node.try_to_node(&self.syntax(module))
    }

    /// The range of the text that holds a body: a whole function, test or file, or the parameter or
    /// field of a default.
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

    pub(crate) fn site(&self, item: ItemId) -> &Site {
        let declarations = self.declarations(item.module());
        match item {
            ItemId::Function(id) => &declarations.functions[id.index as usize].0,
            ItemId::Adt(id) => &declarations.adts[id.index as usize].site,
            ItemId::Alias(id) => &declarations.aliases[id.index as usize].site,
            ItemId::Trait(id) => &declarations.traits[id.index as usize].site,
            ItemId::Impl(id) => &declarations.impls[id.index as usize].0,
            ItemId::Global(id) => &declarations.globals[id.index as usize].site,
        }
    }

    /// The function or the type that a function belongs to, if it is the default of a parameter or a
    /// field.
    pub(crate) fn default_of(&self, function: FunctionId) -> Option<ItemId> {
        self.declarations(function.module).default_of(function)
    }

    /// The item that declares the type parameters of `item`. A default has none of its own.
    pub(crate) fn generic_item(&self, item: ItemId) -> ItemId {
        match item {
            ItemId::Function(id) => self.default_of(id).unwrap_or(item),
            _ => item,
        }
    }

    /// The types that each item of a module writes in its header. Aliases and defaults are left out,
    /// as other items hold copies of their types.
    pub fn written_types(&self, module: ModuleId) -> impl Iterator<Item = (ItemId, &Database)> {
        let functions = self.functions(module);
        let functions = functions.filter(|&it| self[it].kind != FunctionKind::Default);
        let others = self[module].source_maps.keys().copied();
        let ids = functions.map(ItemId::Function).chain(others);
        ids.map(|item| (item, self.header(item)))
    }

    /// The types that an item writes in its header.
    pub fn header(&self, item: ItemId) -> &Database {
        match item {
            ItemId::Function(id) => &self[id].db,
            ItemId::Adt(id) => &self[id].db,
            ItemId::Alias(id) => &self[id].db,
            ItemId::Trait(id) => &self[id].db,
            ItemId::Impl(id) => &self[id].db,
            ItemId::Global(id) => &self[id].db,
        }
    }

    /// The type parameters that an item declares itself.
    pub fn type_params(&self, item: ItemId) -> &[TypeParam] {
        match item {
            ItemId::Function(id) => &self[id].generics,
            ItemId::Adt(id) => &self[id].generics,
            ItemId::Alias(id) => &self[id].generics,
            ItemId::Trait(id) => &self[id].generics,
            ItemId::Impl(id) => &self[id].generics,
            ItemId::Global(_) => &[],
        }
    }

    /// Where the types of an item's [header](Self::header) are.
    pub fn header_source_map(&self, item: ItemId) -> &SourceMap {
        match item {
            ItemId::Function(id) => self.lowered_header(id).source_map(),
            ItemId::Alias(id) => &self.alias(id).lowered.source_map,
            _ => &self[item.module()].source_maps[&item],
        }
    }

    /// The `##` comment above a definition.
    pub fn docs(&self, def: Definition) -> Option<String> {
        if let Definition::Module(module) = def
            && !self.is_host_module(module)
        {
            return ast::Root::cast(self.syntax(module))?.docs();
        }
        let node = self.declaration(def)?;
        match ast::Stmt::cast(node.clone()) {
            Some(ast::Stmt::VariableDef(it)) => it.docs(),
            Some(ast::Stmt::FnDef(it)) => it.docs(),
            Some(ast::Stmt::StructDef(it)) => it.docs(),
            Some(ast::Stmt::EnumDef(it)) => it.docs(),
            Some(ast::Stmt::TypeAlias(it)) => it.docs(),
            Some(ast::Stmt::TraitDef(it)) => it.docs(),
            Some(ast::Stmt::ModDef(it)) => it.docs(),
            _ if matches!(def, Definition::Variant(_)) => ast::Variant::cast(node)?.docs(),
            _ => ast::FieldDef::cast(node)?.docs(),
        }
    }

    /// Everything that the text of a module gives a name to, in no order.
    pub fn definitions(&self, module: ModuleId) -> Vec<Definition> {
        let aliases = self.aliases(module).map(ItemId::Alias);
        let items = self.written_types(module).map(|(item, _)| item);
        let mut all = Vec::new();
        for item in items.chain(aliases) {
            let indexes = 0..self.type_params(item).len() as u32;
            all.extend(indexes.map(|index| Definition::TypeParam(item, index)));
            match item {
                ItemId::Function(id) => all.push(Definition::Function(id)),
                ItemId::Adt(id) => all.extend(self.adt_definitions(id)),
                ItemId::Alias(id) => all.push(Definition::Alias(id)),
                ItemId::Trait(id) => all.push(Definition::Trait(id)),
                ItemId::Global(id) if Some(id) != self[module].items.it => {
                    all.push(Definition::Global(id));
                }
                ItemId::Global(_) | ItemId::Impl(_) => {}
            }
        }
        for id in self.bodies(module) {
            let body = self.body(id);
            all.extend(body.written_locals().map(|it| Definition::Local(id, it)));
            all.extend(
                body.db
                    .labels
                    .iter()
                    .map(|(it, _)| Definition::Label(id, it)),
            );
        }
        all
    }

    /// A struct or an enum, its variants, and those of its fields that have names.
    fn adt_definitions(&self, adt: AdtId) -> Vec<Definition> {
        let mut all = vec![Definition::Adt(adt)];
        for (declared, index) in self[adt].variants.iter().zip(0..) {
            let variant = VariantId { adt, index };
            all.extend(self.is_enum(adt).then_some(Definition::Variant(variant)));
            if declared.shape == Shape::Named {
                let indexes = 0..declared.fields.len() as u32;
                all.extend(indexes.map(|index| Definition::Field(FieldId { variant, index })));
            }
        }
        all
    }

    /// Every use of a name in a module that can be resolved without types.
    pub fn references(&self, module: ModuleId) -> impl Iterator<Item = Reference> {
        let maps = self
            .bodies(module)
            .into_iter()
            .map(|body| self.source_map(body));
        let headers = self
            .functions(module)
            .map(|id| self.lowered_header(id).source_map());
        let aliases = self.aliases(module);
        let aliases = aliases.map(|it| self.header_source_map(ItemId::Alias(it)));
        (self[module].references.iter())
            .chain(
                headers
                    .chain(aliases)
                    .chain(maps)
                    .flat_map(|map| map.references()),
            )
            .copied()
    }

    /// The texts outside the library, in the order that they were added.
    pub fn own_modules(&self) -> impl Iterator<Item = ModuleId> {
        let all = (library::FILES.len()..self.module_count()).map(|index| ModuleId(index as u32));
        all.filter(|&it| !self.is_host_module(it))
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

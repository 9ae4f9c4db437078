//! The rows of items and written types.

use syntax::outline::{ArenaIndex, Outline};

use super::{Printer, position};
use crate::declarations::Site;
use crate::*;

/// Where written types live, and the type parameters that they may name.
pub(super) struct Types<'a> {
    pub(super) printer: &'a Printer<'a>,
    pub(super) db: &'a Database,
    pub(super) source_map: &'a SourceMap,
    pub(super) generics: Vec<Definition>,
    /// A header has arenas of its own. Its indexes would be taken for the body's, so are not shown.
    pub(super) is_in_body: bool,
}

impl Printer<'_> {
    /// Nested items stand beside the others, as they capture nothing.
    pub(super) fn items(&self) -> Vec<Outline> {
        let (module, sites) = (self.module, self.program.declarations(self.module));
        let functions = self.program.functions(module);
        let functions =
            functions.filter(|&id| matches!(self.program[id].owner, Owner::Module | Owner::Block));
        let functions = functions.filter(|&id| self.program[id].kind != FunctionKind::Default);
        let mut rows: Vec<_> = functions.map(|id| self.function(id)).collect();
        rows.extend(self.program.aliases(module).map(|id| self.alias(id)));
        rows.extend(
            sites
                .adts
                .iter()
                .enumerate()
                .map(|(index, adt)| self.at(self.adt(AdtId::new(module, index)), &adt.site)),
        );
        rows.extend(
            sites
                .traits
                .iter()
                .enumerate()
                .map(|(index, it)| self.at(self.trait_def(TraitId::new(module, index)), &it.site)),
        );
        rows.extend(
            sites
                .impls
                .iter()
                .enumerate()
                .map(|(index, (site, _))| self.at(self.impl_def(ImplId::new(module, index)), site)),
        );
        rows.extend(sites.tests.iter().enumerate().map(|(index, site)| {
            let body = self.code(BodyId::Test(TestId::new(module, index))).root();
            self.at(
                Outline::node("Test")
                    .with_detail(format!("{:?}", site.name))
                    .with_child(body),
                site,
            )
        }));
        let imports = self.program.imports(module).references.iter();
        rows.extend(imports.filter(|it| self.is_import_leaf(it)).map(|it| {
            self.usage("Import", self.program.name(it.def), it.def)
                .with_range(it.range)
        }));
        rows
    }

    /// Whether a name in a `use` is one that it binds or globs, and not a step on the way.
    fn is_import_leaf(&self, reference: &Reference) -> bool {
        let token = self
            .program
            .syntax(self.module)
            .covering_element(reference.range);
        let tree = token
            .ancestors()
            .find_map(ast::UseTree::cast)
            .filter(|tree| !tree.is_group());
        let last = tree.and_then(|tree| tree.path()?.segments().last());
        last.is_some_and(|last| last.text_range() == reference.range)
    }

    /// The type parameters in scope in an item, those of its `impl` or trait first.
    pub(super) fn generics(&self, owner: ItemId) -> Vec<Definition> {
        let mut generics = match owner {
            ItemId::Function(id) if let Some(outer) = self.program[id].owner.item() => {
                self.generics(outer)
            }
            _ => Vec::new(),
        };
        let owner = self.program.generic_item(owner);
        generics.extend(
            (0..self.program.type_params(owner).len() as u32)
                .map(|index| Definition::TypeParam(owner, index)),
        );
        generics
    }

    fn types(&self, owner: ItemId) -> Types<'_> {
        Types {
            printer: self,
            db: self.program.header(owner),
            source_map: self.program.header_source_map(owner),
            generics: self.generics(owner),
            is_in_body: false,
        }
    }

    fn type_params(&self, owner: ItemId) -> impl Iterator<Item = Outline> {
        self.program
            .type_params(owner)
            .iter()
            .zip(0..)
            .map(move |(param, index)| {
                let row = self.definition(
                    "TypeParam",
                    &*param.name,
                    Definition::TypeParam(owner, index),
                );
                row.with_children(
                    param
                        .bounds
                        .iter()
                        .map(|it| self.types(owner).trait_ref("Trait", it)),
                )
            })
    }

    fn at(&self, row: Outline, site: &Site) -> Outline {
        let node = site.node.to_node(&self.program.syntax(self.module));
        row.with_range(syntax::trimmed_range(&node))
    }

    /// A variant or a field.
    fn member(&self, label: &'static str, name: &str, def: Definition) -> Outline {
        let mut row = self.definition(label, name, def);
        row.range = self
            .program
            .declaration(def)
            .map(|it| syntax::trimmed_range(&it));
        row
    }

    /// The value of a default, which stands in the row of its parameter or field.
    fn default(&self, default: Option<FunctionId>) -> Option<Outline> {
        default.map(|id| self.code(BodyId::Function(id)).root().with_role("default"))
    }

    fn alias(&self, id: AliasId) -> Outline {
        let (alias, owner) = (&self.program[id], ItemId::Alias(id));
        let row = self
            .definition("Alias", &*alias.name, Definition::Alias(id))
            .with_children(self.type_params(owner))
            .with_child(self.types(owner).outline(alias.ty));
        self.at(row, self.program.site(owner))
    }

    fn function(&self, id: FunctionId) -> Outline {
        let (function, owner) = (&self.program[id], ItemId::Function(id));
        let (types, code) = (self.types(owner), self.code(BodyId::Function(id)));
        let params = function
            .params
            .iter()
            .zip(&code.body.params)
            .map(|(param, &pat)| {
                code.pat(pat)
                    .with_role("param")
                    .with_children(param.ty.map(|ty| types.outline(ty)))
                    .with_children(self.default(param.default))
            });
        let suffix = if code.body.is_generator {
            " (generator)"
        } else {
            ""
        };
        let row = self
            .definition(
                "Function",
                format!("{}{suffix}", function.name),
                Definition::Function(id),
            )
            .with_facts((self.facts)(Node::Function(id)))
            .with_children(self.type_params(owner))
            .with_children(params)
            .with_children(function.ret.map(|ty| types.outline(ty).with_role("ret")))
            .with_children(
                (function.kind == FunctionKind::Defined).then(|| code.root().with_role("body")),
            );
        self.at(
            row,
            &self.program.declarations(self.module).functions[id.index as usize].0,
        )
    }

    fn adt(&self, id: AdtId) -> Outline {
        let (adt, owner) = (&self.program[id], ItemId::Adt(id));
        let types = self.types(owner);
        let variants = (0..adt.variants.len() as u32).map(|index| VariantId { adt: id, index });
        let fields = |variant: VariantId| {
            let types = &types;
            self.program[variant]
                .fields
                .iter()
                .zip(0..)
                .map(move |(field, index)| {
                    let def = Definition::Field(FieldId { variant, index });
                    let row = self.member("Field", &field.name, def);
                    row.with_child(types.outline(field.ty))
                        .with_children(self.default(field.default))
                })
        };
        let row = |label| {
            self.definition(label, &*adt.name, Definition::Adt(id))
                .with_children(self.type_params(owner))
        };
        match adt.kind {
            AdtKind::Struct | AdtKind::Opaque => {
                row("Struct").with_children(variants.flat_map(fields))
            }
            AdtKind::Enum => row("Enum").with_children(variants.map(|id| {
                self.member("Variant", &self.program[id].name, Definition::Variant(id))
                    .with_children(fields(id))
            })),
        }
    }

    fn trait_def(&self, id: TraitId) -> Outline {
        let (def, owner) = (&self.program[id], ItemId::Trait(id));
        self.definition("Trait", &*def.name, Definition::Trait(id))
            .with_children(self.type_params(owner))
            .with_children(
                def.supertraits
                    .iter()
                    .map(|it| self.types(owner).trait_ref("Trait", it).with_role("super")),
            )
            .with_children(def.methods.iter().map(|&id| self.function(id)))
    }

    fn impl_def(&self, id: ImplId) -> Outline {
        let (def, owner) = (&self.program[id], ItemId::Impl(id));
        let of_trait = def.of_trait.as_ref();
        let of_trait = of_trait.map(|it| self.types(owner).trait_ref("Trait", it));
        Outline::node("Impl")
            .with_children(self.type_params(owner))
            .with_children(of_trait.map(|it| it.with_role("of")))
            .with_child(self.types(owner).outline(def.self_ty).with_role("for"))
            .with_children(def.methods.iter().map(|&id| self.function(id)))
    }
}

impl Types<'_> {
    /// A type as the child of a node.
    pub(super) fn outline(&self, ty: TypeRefIdx) -> Outline {
        let index = ArenaIndex::Type(position(ty));
        self.printer.child(index, || self.row(ty))
    }

    fn trait_ref(&self, label: &'static str, written: &TraitRef) -> Outline {
        let (printer, def) = (self.printer, Definition::Trait(written.id));
        let args = (written.args.iter()).map(|&ty| printer.named("args", self.outline(ty)));
        (printer.usage(label, printer.program.name(def), def)).with_children(args)
    }

    pub(super) fn row(&self, ty: TypeRefIdx) -> Outline {
        let printer = self.printer;
        let named = |label, def| printer.usage(label, printer.program.name(def), def);
        let all = |types: &[TypeRefIdx]| {
            types
                .iter()
                .map(|&ty| printer.named("args", self.outline(ty)))
                .collect::<Vec<_>>()
        };
        let mut row = match &self.db[ty] {
            TypeRef::Missing => Outline::absent("Missing"),
            TypeRef::Infer => Outline::node("Type").with_detail("_"),
            TypeRef::SelfType => Outline::node("Type").with_detail("Self"),
            TypeRef::Builtin { ty, args } => Outline::node("Type")
                .with_detail(ty.name())
                .with_children(all(args)),
            TypeRef::Adt { adt, args } => {
                named("Type", Definition::Adt(*adt)).with_children(all(args))
            }
            TypeRef::Param(index) => named("Type", self.generics[*index as usize]),
            TypeRef::Dyn(it) => self.trait_ref("Dyn", it),
            TypeRef::Tuple(parts) if parts.is_empty() => Outline::node("Type").with_detail("()"),
            TypeRef::Tuple(parts) => Outline::node("TupleType").with_children(all(parts)),
            TypeRef::Function { params, ret } => Outline::node("FnType")
                .with_children(all(params))
                .with_child(self.outline(*ret).with_role("ret")),
        };
        row.index = self.is_in_body.then(|| ArenaIndex::Type(position(ty)));
        row.with_range(self.source_map.type_ref(ty))
    }
}

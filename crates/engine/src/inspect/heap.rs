//! The objects that top-level variables lead to, breadth first, so that the nearest are shown
//! before a limit is reached.

use std::collections::{HashMap, HashSet, VecDeque};

use diagnostics::{Span, TextRange};
use hir::{Definition, ModuleKind};
use mir::{Layout, Scalar};
use monomorph::debug_info::{Representations, VariableSlots};
use runtime::Label;

use super::object::{Entry, Key, references};
use super::reader::{Piece, Reader, Reference, Role};
use crate::Session;

const DEFAULT_OBJECTS: usize = 40;
const DEFAULT_ELEMENTS: usize = 10;

pub struct HeapView {
    pub roots: Vec<HeapRoot>,
    pub objects: Vec<HeapObject>,
    /// The objects that these refer to, but that were past the limit. They may lead to many more.
    pub omitted: Vec<Label>,
}

pub struct HeapRoot {
    pub name: String,
    pub ty: String,
    pub value: Text,
    pub place: Place,
    /// Whether its name has been defined again or taken back. It is a root all the same.
    pub is_out_of_scope: bool,
}

/// Some code, in the file or the input of this name.
pub struct Place {
    pub file: String,
    pub range: TextRange,
}

pub struct HeapObject {
    /// Its description is the object's type.
    pub label: Label,
    pub cell_bytes: usize,
    /// The size of a second cell that holds its contents, or zero.
    pub buffer_bytes: usize,
    /// The header comes first.
    pub fields: Vec<HeapField>,
    /// How many more elements it has.
    pub omitted: usize,
    /// The roots and the objects in the view that refer to it.
    pub referrers: Vec<String>,
}

pub struct HeapField {
    /// In bytes. What lies in a buffer has none.
    pub offset: Option<usize>,
    /// What each of its words is: `int`, `float`, `ref`, `header`, `pointer` or `bytes`.
    pub words: Vec<&'static str>,
    pub name: Text,
    pub value: Text,
}

/// Text in which each reference is the number of an object, such as `Some(#2)`.
#[derive(Default)]
pub struct Text {
    pub text: String,
    pub references: Vec<usize>,
}

impl Session {
    /// What the variable of this name leads to, or else what all that have a name do. `limit` is
    /// the most objects to show, and the most elements of each. The error is a message for the user.
    pub fn heap(&self, name: Option<&str>, limit: Option<usize>) -> Result<HeapView, String> {
        let mut representations = Representations::default();
        let mut reader = self.reader(&mut representations);
        let mut variables = self.variables();
        match name {
            Some(name) => variables = vec![self.find_variable(variables, name)?],
            None => variables.retain(|it| !it.is_out_of_scope && self.holds_references(&it.slots)),
        }

        let mut walk = Walk::default();
        let mut roots = Vec::new();
        for variable in &variables {
            let (root, value) = reader.root(variable);
            walk.follow(references(&value), &root.name);
            roots.push(root);
        }
        let mut objects = Vec::new();
        while objects.len() < limit.unwrap_or(DEFAULT_OBJECTS)
            && let Some(reference) = walk.pending.pop_front()
        {
            let (entries, omitted) = reader.entries(&reference, limit.unwrap_or(DEFAULT_ELEMENTS));
            let object = reader.heap_object(&reference, &entries, omitted);
            let name = format!("#{}", object.label.number);
            walk.follow(entries.iter().flat_map(Entry::references), &name);
            objects.push((reference.word, object));
        }
        let objects = objects.into_iter().map(|(word, object)| HeapObject {
            referrers: walk.referrers.remove(&word).unwrap_or_default(),
            ..object
        });
        Ok(HeapView {
            roots,
            objects: objects.collect(),
            omitted: walk.pending.iter().map(|it| reader.label(it)).collect(),
        })
    }

    pub(super) fn reader<'a>(&'a self, representations: &'a mut Representations) -> Reader<'a> {
        let debug_info = self.compiler.middle_end.builder.debug_info();
        let (mir, runtime) = (self.module.mir(), &self.instance.runtime);
        Reader::new(self.db(), mir, debug_info, runtime, representations)
    }

    /// Those whose `let` has run, oldest first.
    pub(super) fn variables(&self) -> Vec<Variable> {
        let (hir, runtime) = (self.program.hir(), &self.instance.runtime);
        let named: HashSet<_> = hir.input_names().into_iter().map(|(_, def)| def).collect();
        let all = self.compiler.middle_end.builder.variables().into_iter();
        let set = all.filter(|it| runtime.has_global(it.flag) && runtime.global(it.flag) != 0);
        let variables = set.map(|slots| {
            let id = slots.variable;
            let is_input = hir.kind(id.module) == ModuleKind::Input;
            let name = match hir[id.module].path.as_str() {
                "" => hir[id].name.to_string(),
                path => format!("{path}::{}", hir[id].name),
            };
            Variable {
                is_out_of_scope: is_input && !named.contains(&Definition::Global(id)),
                name,
                slots,
            }
        });
        variables.collect()
    }

    fn find_variable(&self, variables: Vec<Variable>, name: &str) -> Result<Variable, String> {
        let mut names = self.program.hir().input_names().into_iter();
        let meaning = names.find(|(it, _)| it == name).map(|(_, def)| def);
        let found = variables.into_iter().rfind(|it| match meaning {
            Some(def) => def == Definition::Global(it.slots.variable),
            None => it.name == name && !it.is_out_of_scope,
        });
        found.ok_or_else(|| format!("there is no top-level variable `{name}`"))
    }

    fn holds_references(&self, slots: &VariableSlots) -> bool {
        let mir = self.module.mir();
        slots.words.iter().any(|&it| mir[it].scalar == Scalar::Ref)
    }
}

pub(super) struct Variable {
    pub(super) slots: VariableSlots,
    name: String,
    is_out_of_scope: bool,
}

#[derive(Default)]
struct Walk {
    pending: VecDeque<Reference>,
    /// Every object that has been seen has some.
    referrers: HashMap<u64, Vec<String>>,
}

impl Walk {
    fn follow<'r>(&mut self, references: impl Iterator<Item = &'r Reference>, from: &str) {
        for reference in references {
            let referrers = self.referrers.entry(reference.word).or_default();
            if referrers.is_empty() {
                self.pending.push_back(reference.clone());
            }
            if referrers.last().is_none_or(|last| last != from) {
                referrers.push(from.to_owned());
            }
        }
    }
}

impl Place {
    pub(crate) fn of(hir: &hir::Program, span: Span) -> Self {
        Self {
            file: hir.file_name(span.file).to_owned(),
            range: span.range,
        }
    }
}

impl Reader<'_> {
    pub(super) fn root(&mut self, variable: &Variable) -> (HeapRoot, Vec<Piece>) {
        let (hir, id) = (self.db.hir, variable.slots.variable);
        let words = Vec::from_iter(variable.slots.words.iter().map(|&it| self.global(it)));
        let ty = self.db.global(id);
        let value = self.value(&ty, &words, 0);
        let root = HeapRoot {
            name: variable.name.clone(),
            ty: self.type_name(&ty),
            value: self.numbered(&value),
            place: Place::of(hir, hir.span(hir.original(Definition::Global(id)))),
            is_out_of_scope: variable.is_out_of_scope,
        };
        (root, value)
    }

    pub(super) fn label(&self, reference: &Reference) -> Label {
        // SAFETY: a reference is to a live object.
        let label = unsafe { self.runtime.label(reference.word, || self.title(reference)) };
        match reference.role {
            Role::Unknown => label,
            // A constant such as a variant without fields serves every type that has its layout.
            _ => Label {
                description: self.title(reference),
                ..label
            },
        }
    }

    fn numbered(&self, pieces: &[Piece]) -> Text {
        let mut numbered = Text::default();
        for piece in pieces {
            match piece {
                Piece::Text(text) => numbered.text += text,
                Piece::Reference(reference) => {
                    let number = self.label(reference).number;
                    numbered.text += &format!("#{number}");
                    numbered.references.push(number);
                }
            }
        }
        numbered
    }

    fn heap_object(&self, reference: &Reference, entries: &[Entry], omitted: usize) -> HeapObject {
        let anatomy = self.object(reference).1;
        let mut header = format!("layout {}", anatomy.layout.0);
        if let (Role::Value(ty), Some((tag, _))) = (&reference.role, self.record(reference))
            && matches!(*ty, types::Ty::Adt(adt, _) if self.db.hir[adt].kind == hir::AdtKind::Enum)
        {
            header += &format!(", tag {tag} ({})", self.notation(ty, tag).name);
        }

        let mut fields = vec![HeapField::fixed(0, "header", "", header)];
        for &(offset, name, count) in &anatomy.counts {
            fields.push(HeapField::fixed(offset, "int", name, count.to_string()));
        }
        if let Some((offset, name)) = anatomy.pointer {
            let target = match (anatomy.contents, anatomy.buffer_bytes) {
                (Some(offset), _) => format!("offset {offset}"),
                (None, 0) => "no buffer yet".to_owned(),
                (None, bytes) => format!("a buffer of {bytes} bytes"),
            };
            fields.push(HeapField::fixed(offset, "pointer", name, target));
        }
        fields.sort_by_key(|field| field.offset);

        let has_bytes = matches!(self.mir[anatomy.layout], Layout::String | Layout::ByteList);
        fields.extend(entries.iter().map(|entry| HeapField {
            offset: anatomy.contents.map(|start| start + entry.offset),
            words: match has_bytes {
                true => vec!["bytes"],
                false => entry.scalars.iter().copied().map(scalar_name).collect(),
            },
            name: match &entry.key {
                Key::Name(name) => name.clone().into(),
                Key::Index(index) => format!("[{index}]").into(),
                Key::Value(key) => {
                    let Text { text, references } = self.numbered(key);
                    let text = format!("[{text}]");
                    Text { text, references }
                }
            },
            value: self.numbered(&entry.value),
        }));
        HeapObject {
            label: self.label(reference),
            cell_bytes: anatomy.cell_bytes,
            buffer_bytes: anatomy.buffer_bytes,
            fields,
            omitted,
            referrers: Vec::new(),
        }
    }
}

impl HeapField {
    /// A word that the runtime keeps for itself.
    fn fixed(offset: usize, word: &'static str, name: &str, value: String) -> Self {
        Self {
            offset: Some(offset),
            words: vec![word],
            name: name.to_owned().into(),
            value: value.into(),
        }
    }

    /// The numbers of the objects that it refers to.
    pub fn references(&self) -> impl Iterator<Item = usize> {
        let all = self.name.references.iter().chain(&self.value.references);
        all.copied()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self {
            text,
            references: Vec::new(),
        }
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Int => "int",
        Scalar::Float => "float",
        Scalar::Ref => "ref",
    }
}

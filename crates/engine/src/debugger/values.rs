//! Values as a person sees them: a line of text, and a handle by which to ask for their parts.

use std::ops::Range;

use hir::GlobalId;
use mir::FuncId;
use monomorph::debug_info::{Meaning, Representations};
use runtime::Marker;
use vm::{Change, Frame};

use super::Debugger;
use crate::inspect::{Part, Reader, Texts, Value, Word};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variable {
    /// That of a part is a field's name or number, `[12]`, or a key. A result has none.
    pub name: String,
    pub ty: String,
    /// One line of bounded length.
    pub text: String,
    /// Whether the text leaves something out, which is then among the children.
    pub is_cut: bool,
    pub children: Option<Children>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Children {
    pub id: ValueId,
    pub count: usize,
    /// Whether they are the elements of a collection or the pieces of a long string, rather than fields.
    pub is_indexed: bool,
}

/// It is never 0, and means nothing once the program has been resumed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueId(pub u32);

/// The values that have been given an id at this stop.
#[derive(Default)]
pub(super) struct Values {
    present: Vec<Value>,
    /// How many there have been at earlier stops.
    expired: u32,
    representations: Representations,
}

impl Values {
    pub(super) fn clear(&mut self) {
        self.expired += self.present.len() as u32;
        self.present.clear();
    }

    /// An expression may drop the program's last reference to one, and then collect.
    pub(super) fn mark(&self, marker: &mut Marker) {
        let words = self.present.iter().flat_map(|value| &value.words);
        (words.filter_map(|word| word.object())).for_each(|object| marker.mark(object));
    }
}

impl Debugger<'_> {
    /// Those of a value's parts that are in the range. `None` says that the id has expired.
    pub fn children(&mut self, id: ValueId, range: Range<usize>) -> Option<Vec<Variable>> {
        let index = id.0.checked_sub(self.values.expired + 1)?;
        let value = self.values.present.get(index as usize)?.clone();
        let parts = self.read(&value, |reader, texts| {
            reader.parts(&value, range.clone(), texts)
        });
        let children = parts.page.into_iter().map(|(name, part)| match part {
            Part::Value(value) => self.show(name, value),
            Part::Text(text) => Variable::plain(name, "String".to_owned(), text),
        });
        Some(children.collect())
    }

    pub(super) fn show(&mut self, name: String, value: Value) -> Variable {
        let ty = self.reader().type_name(&value.ty);
        let ((text, is_cut), parts) = self.read(&value, |reader, texts| {
            (
                reader.preview(&value, texts),
                reader.parts(&value, 0..0, texts),
            )
        });
        let children = (parts.count > 0).then(|| {
            self.values.present.push(value);
            Children {
                id: ValueId(self.values.expired + self.values.present.len() as u32),
                count: parts.count,
                is_indexed: parts.is_indexed,
            }
        });
        Variable {
            is_cut,
            children,
            ..Variable::plain(name, ty, text)
        }
    }

    /// Reads a value again and again, until the library has written each part that only it can.
    fn read<T>(&mut self, value: &Value, read: impl Fn(&mut Reader<'_>, &mut Texts) -> T) -> T {
        let mut texts = Texts::default();
        loop {
            let answer = read(&mut self.reader(), &mut texts);
            let known_count = texts.known.len();
            // Meanwhile the value must be a root.
            self.values.present.push(value.clone());
            for (object, printer) in texts.missing.drain(..) {
                let text = self.library_text(&printer, object);
                texts.known.extend(text.map(|text| (object, text)));
            }
            self.values.present.pop();
            if texts.known.len() == known_count {
                return answer;
            }
        }
    }

    /// Its type is that of the word: `Int`, `Float` or `Ref`.
    pub(super) fn show_register(&mut self, function: FuncId, register: &Change) -> Variable {
        let local = self.program[function].locals.get(register.local.index());
        let name = match local.and_then(|it| it.name.as_ref()) {
            Some(variable) => format!("r{} ({variable})", register.register),
            None => format!("r{}", register.register),
        };
        let info = self.function_info(function);
        let value = info.and_then(|it| it.value_of(register.local));
        let meaning = value
            .filter(|it| it.words.len() == 1)
            .map(|it| it.meaning.clone());
        // SAFETY: the register is live, or is a variable's.
        let word = unsafe { Word::new(register.word, register.scalar) };
        let text = match meaning {
            Some(meaning) => self.reader().sketch(&meaning, &[word]),
            None => self.reader().sketch_word(None, 0, word, &[]),
        };
        Variable::plain(name, format!("{:?}", register.scalar), text)
    }

    /// What `callee` has just returned. It has children only if the program now `stops`.
    pub(super) fn result(
        &mut self,
        callee: FuncId,
        caller: Frame,
        stops: bool,
    ) -> Option<Variable> {
        let meaning = Meaning::Value(self.function_info(callee)?.result.clone()?);
        // SAFETY: the call is the last instruction to have run, so nothing has collected its results.
        let words = unsafe {
            let writes = self.debuggee().writes(caller).into_iter();
            Vec::from_iter(writes.map(|it| Word::new(it.word, it.scalar)))
        };
        let value = self.reader().load(&meaning, &words);
        let mut result = self.show(String::new(), value);
        if !stops {
            self.values.clear();
            result.children = None;
        }
        Some(result)
    }

    /// `None` until its `let` has run.
    pub(super) fn global_value(&mut self, id: GlobalId) -> Option<Value> {
        let slots = self.session.compiler.middle_end.builder.variable(id)?;
        let runtime = &self.session.instance.runtime;
        if !runtime.has_global(slots.flag) || runtime.global(slots.flag) == 0 {
            return None;
        }
        let ty = self.session.db().global(id);
        let reader = self.reader();
        let words = slots.words.iter().map(|&it| reader.global(it)).collect();
        Some(Value { ty, words })
    }

    pub(super) fn reader(&mut self) -> Reader<'_> {
        Reader::new(
            self.session.db(),
            &self.program,
            self.session.compiler.middle_end.builder.debug_info(),
            &self.session.instance.runtime,
            &mut self.values.representations,
        )
    }
}

impl Variable {
    pub(super) fn plain(name: String, ty: String, text: String) -> Self {
        Self {
            name,
            ty,
            text,
            is_cut: false,
            children: None,
        }
    }
}

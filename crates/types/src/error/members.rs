//! Messages about fields and other things that a type does not offer.

use ast::Position;
use diagnostics::Diagnostic;
use hir::{AdtKind, Definition, FunctionId, Owner};

use super::habits;
use super::methods::STRING_UNITS;
use super::wording::{Writer, closest, listed};
use crate::display::definition;
use crate::lints::changes_receiver;
use crate::{Member, MemberKind, Ty};

impl Writer<'_> {
    pub(super) fn members(&self, ty: &Ty) -> Vec<Member> {
        self.db.members_in(ty, self.generics, self.body.module())
    }

    /// Whether `ty` is an `Option` or a `Result`, and the value inside it has a member of this
    /// name.
    pub(super) fn is_in_payload(&self, ty: &Ty, name: &str) -> bool {
        (self.payload(ty)).is_some_and(|inner| find(&self.members(inner), name).is_some())
    }

    pub(super) fn no_field(&self, base: &Ty, name: &str) -> Diagnostic {
        let message = format!("{} has no field `{name}`", self.ty(base));
        let diagnostic = self.error(310, message);
        if !self.suggests {
            return diagnostic;
        }
        let members = self.members(base);
        let fields: Vec<_> = names(&members, MemberKind::Field).collect();
        let method = match self.method_taking(base, &members, name, &[]) {
            Some(_) => Some(name),
            None => self.synonym(base, &members, name, &[]),
        };
        let of_kind = members.iter().filter(|it| it.kind == MemberKind::Field);
        if name == "await" {
            diagnostic.with_help("a call waits by itself if it has to, so leave out `.await`")
        } else if method.is_some_and(|it| self.mixes_units(it)) {
            diagnostic.with_help(STRING_UNITS)
        } else if let Some(method) = method {
            let call = format!("{method}()");
            // `xs.length = 0` is meant to empty the list.
            let is_read = self.position().is_some_and(|it| it != Position::Assigned);
            // `handlers.push(counter.step)` is meant to call it later.
            let has_effect = (self.method_taking(base, &members, method, &[]))
                .is_some_and(|it| changes_receiver(self.db, it));
            let may_be_callback = has_effect && self.position() != Some(Position::Statement);
            let title = format!("call the method: `{call}`");
            diagnostic
                .with_fix(title, self.span(self.place), call)
                .keep_fix_if(is_read && !may_be_callback)
        } else if find(&members, name).is_some() {
            diagnostic.with_help(format!(
                "`{name}` is a method: call it with its arguments, or write a closure that does"
            ))
        } else if closest(name, fields.iter().copied()).is_some() {
            self.suggest_spelling(diagnostic, name, &Vec::from_iter(of_kind))
        } else if self.is_in_payload(base, name) {
            self.suggest_unwrap(diagnostic)
        } else if !fields.is_empty() {
            diagnostic.with_help(format!("it has {}", listed(&fields)))
        } else {
            match base {
                Ty::Adt(adt, _) if self.db.hir[*adt].kind == AdtKind::Enum => {
                    diagnostic.with_help("reach the fields of an enum with `match` or `if let`")
                }
                Ty::List(_) if name.starts_with(|c: char| c.is_ascii_digit()) => {
                    diagnostic.with_help(format!("to index a list, write `[{name}]`"))
                }
                Ty::Map(key) if key[0] == Ty::String => {
                    diagnostic.with_help(format!("to look up a key, write `[\"{name}\"]`"))
                }
                _ => diagnostic,
            }
        }
    }

    pub(super) fn no_associated(&self, owner: &Ty, name: &str) -> Diagnostic {
        let members = match self.suggests {
            true => self
                .db
                .associated_in(owner, self.generics, self.body.module()),
            false => Vec::new(),
        };
        let is_enum = matches!(owner, Ty::Adt(adt, _) if self.db.hir[*adt].kind == AdtKind::Enum);
        let variants: Vec<_> = names(&members, MemberKind::Variant).collect();
        let is_capitalised = name.starts_with(char::is_uppercase);
        let kind = match (is_capitalised, is_enum) {
            (true, true) => "variant",
            (true, false) => "constant",
            (false, _) => "function",
        };
        let ty = match definition(owner) {
            Some(def) => format!("`{}`", self.db.hir.name(def)),
            None => self.ty(owner),
        };
        let diagnostic = self.error(312, format!("{ty} has no {kind} `{name}`"));
        let functions: Vec<_> = (names(&members, MemberKind::Function))
            .chain(names(&members, MemberKind::Constant))
            .collect();
        let suggestion = self.suggest_spelling(diagnostic.clone(), name, &Vec::from_iter(&members));
        if suggestion != diagnostic {
            suggestion
        } else if let Some(advice) = habits::associated(owner, name) {
            diagnostic.with_help(advice)
        } else if is_capitalised && !variants.is_empty() {
            diagnostic.with_help(format!("it has {}", listed(&variants)))
        } else if !functions.is_empty() {
            diagnostic.with_help(format!("it has {}", listed(&functions)))
        } else {
            diagnostic
        }
    }

    pub(super) fn not_a_method(&self, receiver: &Ty, function: FunctionId) -> Diagnostic {
        let name = &self.db.hir[function].name;
        let path = match definition(receiver) {
            Some(def) => format!("{}::{name}", self.db.hir.name(def)),
            None => self.db.full_name(function),
        };
        let diagnostic = self
            .error(313, format!("`{name}` is not a method"))
            .with_help(format!("call it as `{path}(…)`"));
        let label = "it does not take `self`".to_owned();
        self.also(diagnostic, self.def(Definition::Function(function)), label)
    }

    pub(super) fn ambiguous(&self, candidates: &[FunctionId]) -> Diagnostic {
        let message = format!(
            "`{}` could be more than one function",
            self.text(self.place)
        );
        let mut diagnostic = self.error(314, message);
        for &candidate in candidates.iter().take(4) {
            let label = format!("it could be `{}`", self.db.full_name(candidate));
            diagnostic = self.also(diagnostic, self.def(Definition::Function(candidate)), label);
        }
        let mut of_traits =
            (candidates.iter()).filter(|&&it| matches!(self.db.hir[it].owner, Owner::Trait(_)));
        diagnostic.with_help(match of_traits.next() {
            Some(&it) => format!("name the trait, as in `{}(…)`", self.db.full_name(it)),
            None => "give the functions different names".to_owned(),
        })
    }

    pub(super) fn not_indexable(&self, base: &Ty) -> Diagnostic {
        let message = match base {
            Ty::String => "a `String` can be indexed only by a range".to_owned(),
            _ => format!("cannot index {}", self.a(base)),
        };
        let diagnostic = self.error(315, message);
        let help = match base {
            Ty::String => "take a list of characters once with `chars()`, or a slice with `[a..b]`",
            _ if base.is_unit() => "that is the result of code that gives no value",
            Ty::Tuple(_) => "the parts of a tuple are `.0`, `.1` and so on",
            Ty::Set(_) => "test for an element with `contains`",
            Ty::Range => "make it a list with `to_list()`",
            _ if self.payload(base).is_some() => return self.suggest_unwrap(diagnostic),
            _ if self.db.lang().item_of(base).is_some() => {
                "make it a list with `to_list()`, or `skip` to the item"
            }
            Ty::Param(_) => &format!("give {} the bound `Index<K, V>`", self.ty(base)),
            _ if self.db.is_host_opaque(base) => &format!(
                "write `impl Index<K, V> for {}`, or have the host call `register_operator(\"[]\", …)`",
                self.ty(base).trim_matches('`')
            ),
            _ if self.db.is_own_type(base) => &format!(
                "write `impl Index<K, V> for {}`",
                self.ty(base).trim_matches('`')
            ),
            _ => "only lists, maps, strings, `Bytes` and types with an `impl Index` can be indexed",
        };
        diagnostic.with_help(help)
    }

    pub(super) fn read_only_index(&self, base: &Ty) -> Diagnostic {
        let ty = self.ty(base);
        self.error(
            321,
            format!("cannot assign to an index of {}", self.a(base)),
        )
        .with_label(format!("{ty} implements `Index`, but not `SetIndex`"))
        .with_help(match self.db.is_host_opaque(base) {
            true => "the host can allow it with `register_operator(\"[]=\", …)`",
            false => {
                "assignment needs `SetIndex<K, V>`, with `fn set_index(self, key: K, value: V)`"
            }
        })
    }

    pub(super) fn immutable(&self, base: &Ty) -> Diagnostic {
        let (what, help) = match base {
            Ty::String => (
                "a part of a string",
                "strings never change: build a new one",
            ),
            Ty::Tuple(_) => ("a part of a tuple", "tuples never change: build a new one"),
            Ty::List(_) | Ty::Bytes => (
                "a slice",
                "a slice is a copy: assign the elements one by one",
            ),
            _ => (
                "this field",
                "the host program lets it be read only, as it has not called `register_setter`",
            ),
        };
        self.error(321, format!("cannot assign to {what}"))
            .with_help(help)
    }

    pub(super) fn not_iterable(&self, ty: &Ty, next: Option<FunctionId>) -> Diagnostic {
        let diagnostic = self.error(316, format!("`for` cannot iterate over {}", self.a(ty)));
        if let Some(next) = next {
            let label = "this would have to be `fn next(self) -> Option<T>`".to_owned();
            return self.also(diagnostic, self.def(Definition::Function(next)), label);
        }
        if self.payload(ty).is_some() {
            return self.suggest_unwrap(diagnostic);
        }
        diagnostic.with_help(match ty {
            Ty::Int => "to count, write a range such as `0..n`",
            _ if find(&self.members(ty), "iter").is_some() => "iterate over its `iter()`",
            _ if find(&self.members(ty), "to_list").is_some() => "iterate over its `to_list()`",
            _ => "it takes a range, a collection, a string, an `Iter` or a value with `fn next(self) -> Option<T>`",
        })
    }
}

pub(super) fn find<'m>(members: &'m [Member], name: &str) -> Option<&'m Member> {
    members.iter().find(|member| member.name == name)
}

pub(super) fn names(members: &[Member], kind: MemberKind) -> impl Iterator<Item = &str> {
    let of_kind = members.iter().filter(move |member| member.kind == kind);
    of_kind.map(|member| member.name.as_str())
}

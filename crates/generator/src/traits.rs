//! Traits, their `impl`s, and the calls of their methods.
//!
//! A trait is followed at once by all of its `impl`s. Their methods call only those of earlier
//! traits, or their own on a part of the value, so every call ends.

use crate::Generator;
use crate::function::Param;
use crate::ty::{Ty, commas};

/// One of the traits `R0`, `R1` and so on.
#[derive(Clone)]
pub(crate) struct Trait {
    /// Itself and every trait that it requires.
    implied: Vec<usize>,
    methods: Vec<Method>,
    impls: Vec<Impl>,
}

#[derive(Clone)]
struct Method {
    name: String,
    params: Vec<Param>,
    result: Ty,
    has_default: bool,
}

/// The types that an `impl` is for.
#[derive(Clone, PartialEq)]
enum Impl {
    Exact(Ty),
    /// Each such container of a type that has the trait.
    Generic(Container),
    /// Every type that has an earlier trait, or simply every type.
    Blanket(Option<usize>),
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    List,
    Option,
    Cell,
    /// A pair with an `Int` second.
    Pair,
}

impl Generator {
    /// A trait, its `impl`s, and calls that make sure that they run. Each part can be in a module of
    /// its own.
    pub(crate) fn trait_items(&mut self) -> Vec<String> {
        let id = self.traits.len();
        let earlier: Vec<usize> = (0..id).filter(|_| self.chance(50)).collect();
        let (supertraits, impls) = if self.chance(30) {
            // A blanket `impl` can promise no more than its bound does.
            let bound = earlier.last().copied();
            let supertraits = Vec::from_iter(bound.filter(|_| self.chance(60)));
            (supertraits, vec![Impl::Blanket(bound)])
        } else {
            self.plan_impls(earlier)
        };
        let inherited = supertraits.iter().flat_map(|&it| &self.traits[it].implied);
        let implied = inherited.copied().chain([id]).collect();

        let (methods, declaration) = self.trait_declaration(id, &supertraits);
        let blocks: Vec<_> = (impls.iter())
            .map(|it| self.impl_block(id, it, &methods))
            .collect();
        self.traits.push(Trait {
            implied,
            methods,
            impls,
        });

        let mut parts = vec![declaration + &self.bounded_functions(id)];
        parts.extend(blocks);
        for method in self.traits[id].methods.clone() {
            let call = self.method_call(id, &method, 1);
            parts.push(self.show(&call, &method.result));
        }
        parts
    }

    /// Chooses `impl`s that do not overlap, and those of the supertraits that they all satisfy.
    fn plan_impls(&mut self, mut supertraits: Vec<usize>) -> (Vec<usize>, Vec<Impl>) {
        let first = match supertraits.last() {
            Some(&supertrait) => self.implementor(supertrait, 0),
            None => self.ty(1),
        };
        supertraits.retain(|&it| self.implements(&first, it));

        let mut containers = Container::ALL.to_vec();
        containers.retain(|&container| {
            let mut required = supertraits.iter().map(|&it| &self.traits[it].impls);
            let is_allowed = required
                .all(|it| it.contains(&Impl::Generic(container)) || it == &[Impl::Blanket(None)]);
            is_allowed && container.content(&first).is_none() && self.chance(50)
        });
        let mut impls = vec![Impl::Exact(first)];
        for ty in self.several(0, 3, |this| this.ty(1)) {
            let is_free = containers.iter().all(|it| it.content(&ty).is_none())
                && !impls.contains(&Impl::Exact(ty.clone()));
            if is_free && supertraits.iter().all(|&it| self.implements(&ty, it)) {
                impls.push(Impl::Exact(ty));
            }
        }
        impls.extend(containers.into_iter().map(Impl::Generic));
        (supertraits, impls)
    }

    fn trait_declaration(&mut self, id: usize, supertraits: &[usize]) -> (Vec<Method>, String) {
        let mut methods: Vec<Method> = Vec::new();
        let mut lines = Vec::new();
        let inherited = supertraits.iter().flat_map(|&it| &self.traits[it].methods);
        let mut callable: Vec<Method> = inherited.cloned().collect();
        for index in 0..=self.below(3) {
            let tys = self.several(0, 2, |this| this.ty(1));
            let method = Method {
                name: format!("m{id}_{index}"),
                params: self.params_with_defaults(&tys),
                result: self.result_ty(0),
                has_default: self.chance(50),
            };
            lines.push(if method.has_default {
                self.method_definition(&method, |this| this.call_some_of("self", &callable))
            } else {
                method.signature(&method.name, "self")
            });
            callable.push(method.clone());
            methods.push(method);
        }
        let names: Vec<_> = supertraits.iter().map(|it| format!("R{it}")).collect();
        let colon = if names.is_empty() { "" } else { ": " };
        let (names, lines) = (names.join(" + "), lines.join("\n"));
        (
            methods,
            format!("trait R{id}{colon}{names} {{\n{lines}\n}}"),
        )
    }

    /// For each method that the trait has or inherits, a generic function that calls it.
    fn bounded_functions(&self, id: usize) -> String {
        let mut text = String::new();
        for method in self.methods_within(id) {
            let name = &method.name;
            let signature = method.signature(&format!("{name}_of_{id}<T: R{id}>"), "it: T");
            let args = commas(method.params.iter().map(|it| &it.name));
            text += &format!("\npub {signature} {{ it.{name}({args}) }}");
        }
        text
    }

    fn impl_block(&mut self, id: usize, block: &Impl, methods: &[Method]) -> String {
        let header = match block {
            Impl::Exact(ty) => format!("impl R{id} for {ty}"),
            Impl::Generic(container) => format!("impl<T: R{id}> R{id} for {}", container.pattern()),
            Impl::Blanket(Some(bound)) => format!("impl<T: R{bound}> R{id} for T"),
            Impl::Blanket(None) => format!("impl<T> R{id} for T"),
        };
        let mut definitions = String::new();
        for method in methods {
            if method.has_default && self.chance(60) {
                continue;
            }
            // An `impl` names its own parameters, and writes no defaults.
            let tys: Vec<_> = method.params.iter().map(|it| it.ty.clone()).collect();
            let own = Method {
                params: self.params(&tys),
                ..method.clone()
            };
            definitions += &self.method_definition(&own, |this| this.use_self(block, method));
            definitions.push('\n');
        }
        format!("{header} {{\n{definitions}}}")
    }

    /// The statements with which a method of an `impl` starts.
    fn use_self(&mut self, block: &Impl, method: &Method) -> String {
        match block {
            Impl::Exact(ty) => format!("let {} = self", self.declare(ty)),
            Impl::Generic(container) => {
                let args = self.arguments(&method.params, 0);
                let (call, ty) =
                    container.call_inside(&format!("{}({args})", method.name), &method.result);
                format!("let {} = {call}", self.declare(&ty))
            }
            Impl::Blanket(Some(bound)) => self.call_some_of("self", &self.methods_within(*bound)),
            Impl::Blanket(None) => {
                format!("let {} = f\"{{self}}\"", self.declare(&Ty::String))
            }
        }
    }

    /// Keeps the results of some of these methods in new variables.
    fn call_some_of(&mut self, receiver: &str, methods: &[Method]) -> String {
        let calls = self.several(0, methods.len().min(2), |this| {
            let method = this.one_of(methods);
            let args = this.arguments(&method.params, 0);
            let result = this.declare(&method.result);
            format!("let {result} = {receiver}.{}({args})", method.name)
        });
        calls.join("\n")
    }

    /// No variable has a type that mentions `T` or `Self`, so the rest of the generator need not know
    /// of those. `opening` turns `self` into variables of types that it does know.
    fn method_definition(
        &mut self,
        method: &Method,
        opening: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let body = self.function_body(&method.params, &method.result, 1, opening);
        format!("{} {body}", method.signature(&method.name, "self"))
    }

    /// A call of some trait's method that gives this type.
    pub(crate) fn trait_call(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let mut fitting = Vec::new();
        for id in 0..self.traits.len() {
            let methods = self.methods_within(id).into_iter();
            fitting.extend(methods.filter(|it| it.result == *ty).map(|it| (id, it)));
        }
        if fitting.is_empty() {
            return None;
        }
        let (id, method) = self.one_of(&fitting);
        Some(self.method_call(id, &method, depth))
    }

    /// Calls a method that the trait has or inherits, in one of the ways that there are.
    fn method_call(&mut self, id: usize, method: &Method, depth: u32) -> String {
        let name = &method.name;
        let ty = self.implementor(id, 2);
        let receiver = self.expr(&ty, depth);
        let args = self.arguments(&method.params, depth);
        let object = format!("({receiver} as dyn R{id})");
        let is_own = self.traits[id].methods.iter().any(|it| it.name == *name);
        match self.below(6) {
            0 => format!("{object}.{name}({args})"),
            1 => format!("{name}_of_{id}({receiver}, {args})"),
            2 => format!("{name}_of_{id}({object}, {args})"),
            3 if is_own => format!("R{id}::{name}({receiver}, {args})"),
            _ => format!("{receiver}.{name}({args})"),
        }
    }

    fn methods_within(&self, id: usize) -> Vec<Method> {
        let implied = &self.traits[id].implied;
        let traits = self
            .traits
            .iter()
            .zip(0..)
            .filter(|(_, it)| implied.contains(it));
        traits.flat_map(|(it, _)| it.methods.clone()).collect()
    }

    /// A type that has the trait, inside at most `depth` containers.
    fn implementor(&mut self, id: usize, depth: u32) -> Ty {
        let mut impls = self.traits[id].impls.clone();
        impls.retain(|it| depth > 0 || !matches!(it, Impl::Generic(_)));
        match self.one_of(&impls) {
            Impl::Exact(ty) => ty,
            Impl::Generic(container) => container.around(self.implementor(id, depth - 1)),
            Impl::Blanket(Some(bound)) => self.implementor(bound, depth),
            Impl::Blanket(None) => self.ty(1),
        }
    }

    fn implements(&self, ty: &Ty, id: usize) -> bool {
        self.traits[id].impls.iter().any(|block| match block {
            Impl::Exact(own) => own == ty,
            Impl::Generic(container) => container
                .content(ty)
                .is_some_and(|it| self.implements(it, id)),
            Impl::Blanket(bound) => bound.is_none_or(|bound| self.implements(ty, bound)),
        })
    }
}

impl Method {
    /// The head of a function that takes `receiver` and then this method's parameters.
    fn signature(&self, name: &str, receiver: &str) -> String {
        let params: String = self.params.iter().map(|it| format!(", {it}")).collect();
        format!("fn {name}({receiver}{params}) -> {}", self.result)
    }
}

impl Container {
    const ALL: [Self; 4] = [Self::List, Self::Option, Self::Cell, Self::Pair];

    fn pattern(self) -> &'static str {
        match self {
            Self::List => "List<T>",
            Self::Option => "Option<T>",
            Self::Cell => "Cell<T>",
            Self::Pair => "(T, Int)",
        }
    }

    fn around(self, ty: Ty) -> Ty {
        match self {
            Self::List => ty.list(),
            Self::Option => ty.option(),
            Self::Cell => Ty::Cell(Box::new(ty)),
            Self::Pair => Ty::Tuple(vec![ty, Ty::Int]),
        }
    }

    fn content(self, ty: &Ty) -> Option<&Ty> {
        match (self, ty) {
            (Self::List, Ty::List(it))
            | (Self::Option, Ty::Option(it))
            | (Self::Cell, Ty::Cell(it)) => Some(it),
            (Self::Pair, Ty::Tuple(parts)) if parts[1..] == [Ty::Int] => Some(&parts[0]),
            _ => None,
        }
    }

    /// An expression that makes a method call on what `self` holds, and its type.
    fn call_inside(self, call: &str, result: &Ty) -> (String, Ty) {
        match self {
            Self::List => (format!("self.take(2).map(|it| it.{call})"), result.list()),
            Self::Option => (format!("self.map(|it| it.{call})"), result.option()),
            Self::Cell => (format!("self.value.{call}"), result.clone()),
            Self::Pair => (format!("self.0.{call}"), result.clone()),
        }
    }
}

//! The functions that still need building, and the limits that keep their number finite.
//!
//! This is a worklist algorithm. To call `double<Float>`, code *requests* that instance and is given
//! its id at once. The body is built later, and may request others. Each instance is built once, so
//! ordinary recursion ends by itself.
//!
//! *Polymorphic recursion* does not. Given `fn f<T>(x: T) -> Int { f([x]) }`, building `f<Int>`
//! requests `f<List<Int>>`, which requests `f<List<List<Int>>>`. So each request remembers the one that
//! caused it, and a function that is its own ancestor at ever larger types is refused.

use std::iter::successors;

use diagnostics::Span;
use hir::{AdtId, FunctionId, VariantId};
use mir::FuncId;
use smol_str::{SmolStr, format_smolstr};
use types::{Db, FnRef, MAX_TYPE_SIZE, Ty};

use crate::body::build_function;
use crate::code::Emitter;
use crate::context::Context;
use crate::error::Error;

/// How often a function may need itself at a larger type.
pub(crate) const MAX_DEPTH: u32 = 64;
pub(crate) const MAX_INSTANCES: usize = 100_000;

/// One function of the MIR. Its types are concrete.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Instance {
    /// A function that has a body.
    Function(FnRef),
    /// A function used as a value, which ignores an environment and takes this many of its parameters.
    FunctionValue(FnRef, usize),
    /// A variant of this type used as a function value.
    Constructor(VariantId, Ty),
    Compare(Ty),
    Show(Ty),
    /// The methods that the type has as this `dyn`, at consecutive indexes.
    Methods(Ty, Ty),
}

#[derive(Default)]
pub(crate) struct Worklist {
    /// A stack, so that endless growth meets the depth limit before it spreads.
    pending: Vec<(FuncId, Instance, Cause)>,
    generic_requests: Vec<Request>,
}

/// Why a function is being built.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cause {
    /// The nearest place in the user's code that led here.
    pub(crate) span: Span,
    /// The innermost generic instance that led here.
    request: Option<usize>,
}

/// A generic instance that has been requested.
struct Request {
    origin: Origin,
    /// The size of its type arguments.
    size: u32,
    /// How often that size has grown, among its ancestors of the same origin.
    depth: u32,
    parent: Option<usize>,
}

/// The declaration that an instance is a copy of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Function(FunctionId),
    Adt(AdtId),
}

impl Context<'_> {
    /// The function for an instance, which is built later if it is new.
    pub(crate) fn request(&mut self, instance: Instance, mut cause: Cause) -> FuncId {
        if let Some(&function) = self.built.instances.get(&instance) {
            return function;
        }
        if let Some((origin, args)) = instance.generic_origin() {
            cause.request = Some(self.check_growth(origin, args, cause));
        }
        let function = self.reserve();
        if let Instance::Methods(_, object) = &instance {
            for _ in 1..self.dyn_methods(object).len() {
                self.reserve();
            }
        }
        self.built.instances.insert(instance.clone(), function);
        self.worklist.pending.push((function, instance, cause));
        function
    }

    /// An id for a function whose body is filled in later.
    pub(crate) fn reserve(&mut self) -> FuncId {
        self.program.functions.push(mir::Function::default());
        FuncId(self.program.functions.len() as u32 - 1)
    }

    /// Builds every function that has been requested, and all that those request.
    pub(crate) fn build_pending(&mut self) {
        while self.error.is_none()
            && let Some((id, instance, cause)) = self.worklist.pending.pop()
        {
            let out = Emitter::new(self, cause);
            let function = match &instance {
                Instance::Function(function) => build_function(out, function),
                Instance::FunctionValue(function, count) => out.function_value(function, *count),
                Instance::Constructor(variant, ty) => out.constructor(*variant, ty),
                Instance::Compare(ty) => out.compare_function(ty),
                Instance::Show(ty) => out.show_function(ty),
                Instance::Methods(ty, object) => {
                    self.build_dyn_methods(id, ty, object, cause);
                    continue;
                }
            };
            self.program[id] = function;
        }
    }

    pub(crate) fn report(&mut self, error: Error, span: Span) {
        self.error.get_or_insert_with(|| Box::new(error.at(span)));
    }

    /// Records a request, reports it if it breaks a limit, and returns its position.
    fn check_growth(&mut self, origin: Origin, args: &[Ty], cause: Cause) -> usize {
        let requests = &mut self.worklist.generic_requests;
        let size = args.iter().map(Ty::size).fold(0, u32::saturating_add);
        let mut ancestors = successors(cause.request, |&at| requests[at].parent);
        let earlier = ancestors
            .find(|&at| requests[at].origin == origin)
            .map(|at| &requests[at]);
        let depth = earlier.map_or(0, |earlier| earlier.depth + u32::from(size > earlier.size));
        requests.push(Request {
            origin,
            size,
            depth,
            parent: cause.request,
        });

        let count = requests.len();
        if depth > MAX_DEPTH || args.iter().any(|ty| ty.size() > MAX_TYPE_SIZE) {
            let name = match origin {
                Origin::Function(function) => self.db.function_name(function),
                Origin::Adt(adt) => self.db.hir[adt].name.clone(),
            };
            self.report(Error::EndlessInstantiation { name }, cause.span);
        } else if count > MAX_INSTANCES {
            self.report(Error::TooManyInstances, cause.span);
        }
        count - 1
    }
}

impl Cause {
    pub(crate) fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

impl Instance {
    /// Any endless chain of instances passes through generic functions or types for ever.
    fn generic_origin(&self) -> Option<(Origin, &[Ty])> {
        let (origin, args) = match self {
            Self::Function(function) => (Origin::Function(function.function), &function.args),
            Self::Compare(Ty::Adt(adt, args)) | Self::Show(Ty::Adt(adt, args)) => {
                (Origin::Adt(*adt), args)
            }
            _ => return None,
        };
        (!args.is_empty()).then_some((origin, args))
    }
}

/// `List::map<Int, String>`, with types too long to read left out.
pub(crate) fn instance_name(db: Db<'_>, name: &str, args: &[Ty]) -> SmolStr {
    if args.is_empty() {
        return name.into();
    }
    let display = |ty: &Ty| {
        if ty.size() > 32 {
            "…".to_owned()
        } else {
            db.display(ty, &[])
        }
    };
    let args: Vec<_> = args.iter().map(display).collect();
    format_smolstr!("{name}<{}>", args.join(", "))
}

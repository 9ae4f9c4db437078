//! The words for what inference does, as `eldiro steps infer` prints them.
//!
//! ```text
//! fresh       ?0 for the parameter `x`
//! unify       `x`: ?0 = ?1, to fit the result
//! solve         ?1 := ?0
//! generalize  `id`: fn(?0) -> ?0 becomes fn<A>(A) -> A
//! ```
//!
//! A type is shown with all that is known of it at that moment.

use hir::{Definition, Expr, ExprIdx, FunctionId, PatIdx};
use observation::{Row, quote};

use super::Checker;
use super::obligation::{Projection, Question};
use super::table::{Finding, UnifyError};
use crate::display::{MAX_TYPE_LEN, Printer};
use crate::error::{Cause, Place, span};
use crate::origin::{code_at, requirement};
use crate::trait_ref::Goal;
use crate::{Generic, Ty};

/// Something that the checker has just done, or is about to.
pub(super) enum Step<'a> {
    /// It has made variables, for the part of the place that the words name.
    Fresh(&'a [Ty], &'static str, Place),
    /// It has given a function its provisional type.
    Declare(FunctionId, &'a Ty),
    /// It has given a variable of the program its type.
    Bind(PatIdx, &'a Ty),
    /// It has made these arguments for the generics of a function or a type.
    Instantiate(ExprIdx, Definition, &'a [Ty], &'a Ty),
    Unify(Place, &'a Ty, &'a Ty, Cause),
    Solve(&'a Finding),
    Fail(UnifyError),
    /// It has asked whether a type has a trait. `None` says that this depends on unknowns.
    Require(ExprIdx, &'a Goal, Option<bool>),
    /// It has set a question about a type aside, until the variable is known.
    Defer(ExprIdx, &'a Ty, &'a Question, u32),
    Resume(ExprIdx, &'a Ty, &'a Question),
    Default(u32, &'a Ty, Place),
    /// It is done with a function, whose type this was.
    Generalize(FunctionId, &'a Ty),
}

impl Checker<'_> {
    #[inline]
    pub(super) fn note(&mut self, step: Step<'_>) {
        if self.observer.is_on() {
            self.record(step);
        }
    }

    #[cold]
    fn record(&mut self, step: Step<'_>) {
        // The bodies of a unit are interleaved, so each change of body gets a heading.
        let (observer, body) = (self.observer, self.state().id);
        if self.last_observed.replace(body) != Some(body) {
            observer.record(|| self.db.hir.body_row(body));
        }
        observer.record(|| self.describe(step));
    }

    fn describe(&mut self, step: Step<'_>) -> Row {
        let (db, body) = (self.db, self.state().id);
        let code = |place| code_at(db, body, place);
        let (kind, text, place) = match step {
            Step::Fresh(vars, role, place) => {
                let vars = Vec::from_iter(vars.iter().map(|it| self.show(it))).join(", ");
                ("fresh", format!("{vars} for {role} {}", code(place)), place)
            }
            Step::Declare(function, ty) => {
                let place = Place::Def(Definition::Function(function));
                (
                    "assume",
                    format!("{}: {}", code(place), self.show(ty)),
                    place,
                )
            }
            Step::Bind(pat, ty) => {
                let place = Place::Pat(pat);
                ("bind", format!("{}: {}", code(place), self.show(ty)), place)
            }
            Step::Instantiate(expr, def, args, ty) => {
                let name = match def {
                    Definition::Function(function) => quote(&db.full_name(function)),
                    _ => quote(db.hir.name(def)),
                };
                let (ty, place) = (self.show(ty), Place::Focus(expr));
                let vars = Vec::from_iter(args.iter().map(|it| self.show(it))).join(", ");
                match args {
                    [] => ("signature", format!("{name}: {ty}"), place),
                    _ => (
                        "instantiate",
                        format!("{name} with fresh {vars}: {ty}"),
                        place,
                    ),
                }
            }
            Step::Unify(place, found, expected, cause) => {
                let (found, expected) = (self.show(found), self.show(expected));
                let why = requirement(db, body, cause);
                let text = format!("{}: {found} = {expected}, to fit {why}", code(place));
                ("unify", text, place)
            }
            Step::Solve(finding) => return Row::new("solve", self.solution(finding)).with_depth(2),
            Step::Fail(error) => return Row::new("fail", failure(error)).with_depth(2),
            Step::Require(expr, goal, answer) => {
                let (goal, place) = (self.show_goal(goal), Place::Focus(expr));
                let answer = match answer {
                    Some(true) => "holds",
                    Some(false) => "does not hold",
                    None => "cannot be told yet",
                };
                let text = format!("{} needs {goal}, which {answer}", code(place));
                ("require", text, place)
            }
            Step::Defer(expr, subject, goal, blocker) => {
                let question = self.question(expr, subject, goal);
                let text = format!("{question}, until ?{blocker} is known");
                ("defer", text, Place::Focus(expr))
            }
            Step::Resume(expr, subject, goal) => (
                "resume",
                self.question(expr, subject, goal),
                Place::Focus(expr),
            ),
            Step::Default(var, ty, place) => {
                let (ty, code) = (self.show(ty), code(place));
                let var = self.show(&Ty::Var(var));
                let text = format!("{var} := {ty}, as nothing has decided it for {code}");
                ("default", text, place)
            }
            Step::Generalize(function, before) => {
                let place = Place::Def(Definition::Function(function));
                let (before, after) = (self.print(before), self.scheme(function));
                let text = match before == after {
                    true => format!("{}: {after} has no unknown to generalise", code(place)),
                    false => format!("{}: {before} becomes {after}", code(place)),
                };
                ("generalize", text, place)
            }
        };
        let row = Row::new(kind, text).with_span(span(db, body, place));
        row.with_depth(1)
    }

    fn solution(&mut self, finding: &Finding) -> String {
        match *finding {
            Finding::Merged { lost, kept, .. } => format!("?{lost} := ?{kept}"),
            Finding::Solved { root, .. } => format!("?{root} := {}", self.show(&Ty::Var(root))),
        }
    }

    fn question(&mut self, expr: ExprIdx, ty: &Ty, question: &Question) -> String {
        let subject = self.show(ty);
        let projection = match question {
            Question::Bound { of_trait, .. } => {
                return format!(
                    "the bound {}",
                    self.show_goal(&Goal::new(ty, of_trait.clone()))
                );
            }
            Question::Operation(operation) => {
                let name = code_at(self.db, self.state().id, Place::Focus(expr));
                return format!(
                    "the meaning of {name} on {subject} and {}",
                    self.show(&operation.right)
                );
            }
            &Question::TraitArgument(id) => {
                return format!("the argument {subject} of {}", self.db.trait_name(id));
            }
            Question::Projection { projection, .. } => projection,
        };
        let name = match &self.code()[expr] {
            Expr::MethodCall { name, .. } | Expr::Field { name, .. } => quote(name),
            _ => code_at(self.db, self.state().id, Place::Focus(expr)),
        };
        match projection {
            Projection::Field => format!("the field {name} of {subject}"),
            Projection::Method => format!("the method {name} of {subject}"),
            Projection::Index(_) => format!("the indexing of {subject}"),
            Projection::Item => format!("the items of {subject}"),
            Projection::Try(_) => format!("the meaning of `?` on {subject}"),
            Projection::YieldedError(_) => {
                format!("the meaning of `?` in a generator of {subject}")
            }
            Projection::Cast(_) => format!("the cast of {subject}"),
            Projection::Bits(_) => format!("the meaning of {name} on {subject}"),
            Projection::ToDyn(_) => format!("the conversion of {subject} to a `dyn`"),
        }
    }

    /// The type of a generalised function, with its parameters named as its signature will name them.
    fn scheme(&mut self, function: FunctionId) -> String {
        let provisional = &self.functions[&function];
        let generics = self.named_generics(function);
        let own = &self.bodies[provisional.body].params;
        let position = |param| own.get(&param).map_or(Ty::Error, |&at| Ty::Param(at));
        let ty = provisional.ty.map_params(&mut { position });
        self.printer(&generics, &ty).scheme(&ty)
    }

    fn show(&mut self, ty: &Ty) -> String {
        let known = self.table.peek(ty);
        self.print(&known)
    }

    fn show_goal(&mut self, goal: &Goal) -> String {
        let Goal { ty, of_trait } = goal.map(|ty| self.table.peek(ty));
        let printer = self.printer(&self.generics, &ty);
        format!("{}: {}", printer.ty(&ty), printer.trait_ref(&ty, &of_trait))
    }

    fn print(&self, ty: &Ty) -> String {
        self.printer(&self.generics, ty).ty(ty)
    }

    fn printer<'p>(&'p self, generics: &'p [Generic], ty: &Ty) -> Printer<'p> {
        let printer = Printer::new(self.db, generics, &[ty]);
        printer.shortened(MAX_TYPE_LEN).naming_unknowns()
    }
}

fn failure(error: UnifyError) -> &'static str {
    match error {
        UnifyError::Different => "the types differ, so nothing is changed",
        UnifyError::Infinite => "the occurs check: a variable would have to contain itself",
        UnifyError::Escapes => "a top-level variable would have to hold a type parameter",
        UnifyError::TooLarge => "the types are too large",
    }
}

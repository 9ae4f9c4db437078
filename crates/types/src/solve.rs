//! The trait solver, which decides whether a type has a trait.
//!
//! Traits are type classes (Philip Wadler and Stephen Blott, "How to make ad-hoc polymorphism less ad
//! hoc", 1989), and solving is *backward chaining*, as in Prolog: a goal is replaced by the goals that
//! imply it until none are left. At most one rule applies to each, so there is nothing to backtrack
//! to. Given `enum Tree { Leaf, Node(List<Tree>, Int) }`:
//!
//! ```text
//! Tree: Ord               by its fields
//!     List<Tree>: Ord     by its element
//!         Tree: Ord       met before, and taken to hold
//!     Int: Ord
//! ```
//!
//! To accept a goal that is met again inside its own proof is *coinduction*. It is sound here because
//! the cycle goes through a field: comparing two trees compares smaller ones. An `impl` puts bounds
//! only on parts of its header, so a cycle with no field goes through blanket `impl`s, as in
//! `impl<T: Egg> Hen for T` with `impl<T: Hen> Egg for T`. Such a cycle proves nothing, and
//! [`Search::check_well_founded`] refuses it.
//!
//! Those bounds can also give a trait ever larger arguments, which ends at a limit.
//!
//! `rules` makes one step, `candidates` lists the steps that a partly known goal may take, and `memo`
//! keeps the answers for later questions.

mod candidates;
mod memo;
mod rules;

use cancellation::recurse;
use hir::{FieldId, ImplId, TraitId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::candidates::{Candidate, Candidates};
use self::memo::Answer;
pub(crate) use self::memo::{Environment, Memo};
use self::rules::Rule;
use crate::error::{ObligationCause, TypeError};
use crate::reuse::Read;
use crate::trait_ref::Goal;
use crate::{BuiltinTrait, Db, Generic, MAX_TYPE_SIZE, TraitRef, Ty};

/// Why a type lacks a trait.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Unmet {
    Lacks {
        /// The goal itself, or the one about a part of the type that is to blame.
        part: Goal,
        /// The innermost field that holds the part.
        field: Option<FieldId>,
    },
    /// The part would have the trait by this `impl` only if it had the trait already.
    Circular { part: Goal, blanket: ImplId },
    /// The type unfolds into ever larger ones, like `enum Nest<T> { Deeper(Nest<(T, T)>) }`.
    Endless,
}

/// The goals that cannot be decided until more of their types is known.
pub(crate) type Undecided = SmallVec<[Goal; 2]>;

/// How many instances of generic types and traits one goal may lead to. Nothing else can make a
/// search longer than the declarations that it reads.
const MAX_INSTANCES: usize = 200_000;

impl Db<'_> {
    /// Whether a concrete type has a built-in trait, as that is written with no arguments.
    pub fn implements(self, ty: &Ty, builtin: BuiltinTrait) -> bool {
        self.holds(&Goal::new(ty, self.lang().plain(builtin, ty)))
    }

    /// Whether concrete types meet the bounds of these generics.
    pub fn meets_bounds(self, generics: &[Generic], args: &[Ty]) -> bool {
        generics.iter().zip(args).all(|(generic, ty)| {
            let mut bounds = generic.bounds.iter();
            bounds.all(|bound| self.holds(&Goal::new(ty, bound.substitute(args))))
        })
    }

    /// Whether a goal about concrete types holds.
    pub(crate) fn holds(self, goal: &Goal) -> bool {
        self.solve(goal, &[]).is_ok()
    }

    /// Whether a bound holds if every type parameter takes the default, which is `Int`.
    pub(crate) fn holds_by_default(self, bound: &TraitRef) -> bool {
        !self.needs_data(bound.id)
            && self.holds(&Goal::new(&Ty::Int, bound.map_params(|_| Ty::Int)))
    }

    /// The type of `Data` says what text is accepted, so it is never left to a default.
    pub(crate) fn needs_data(self, of_trait: TraitId) -> bool {
        self.extends(of_trait, self.lang().trait_id(BuiltinTrait::Data))
    }

    /// Decides what it can of a goal. Its variables must be resolved, and its parameters are
    /// `generics`.
    pub(crate) fn solve(self, goal: &Goal, generics: &[Generic]) -> Result<Undecided, Unmet> {
        let _read = hir::memo::read(|| Read::Solve(goal.clone(), Environment::new(goal, generics)));
        // A search starts by copying the parameter's bounds, and the memo would keep each copy.
        if matches!(goal.ty, Ty::Param(_)) && self.is_given(goal, generics) {
            return Ok(Undecided::new());
        }
        let search = |mode| Search::new(self, goal, generics, mode).run(goal);
        match search(Mode::Remembering) {
            // Remembered answers count the instances that they share more than once. Whether the
            // limit is met must not depend on what other threads have left in the memo.
            Err(Unmet::Endless) => search(Mode::Afresh),
            answer => answer,
        }
    }

    /// Whether a goal about concrete types would hold if every type were `Eq`. Generic code may have
    /// been checked on that belief, because a bound of `Ord` allows `==`.
    pub(crate) fn holds_given_eq(self, goal: &Goal) -> bool {
        let search = Search::new(self, goal, &[], Mode::GivenEq);
        search.run(goal).is_ok()
    }
}

impl Unmet {
    /// The error for the goal that was asked for.
    pub(crate) fn into_error(self, whole: Goal, origin: ObligationCause) -> TypeError {
        match self {
            Self::Lacks { part, field } => TypeError::LacksTrait {
                whole,
                part,
                field,
                origin,
            },
            Self::Circular { part, blanket } => TypeError::CircularImpl { part, blanket },
            Self::Endless if whole.of_trait.args.is_empty() => TypeError::Endless { ty: whole.ty },
            Self::Endless => TypeError::EndlessImpls {
                ty: whole.ty,
                of_trait: whole.of_trait.id,
            },
        }
    }

    /// Blames a field, unless one further inside is blamed.
    fn inside(mut self, outer: Option<FieldId>) -> Self {
        if let Self::Lacks { field, .. } = &mut self {
            *field = field.or(outer);
        }
        self
    }
}

/// The state of one question.
struct Search<'a> {
    db: Db<'a>,
    generics: &'a [Generic],
    environment: Environment,
    mode: Mode,
    visited: FxHashMap<Goal, Progress>,
    /// The goals that [`Self::check_well_founded`] has visited.
    well_founded: FxHashMap<Goal, Progress>,
    /// The goals to remember if the whole search succeeds. Until then they may rest on an open one.
    proven: Vec<Goal>,
    undecided: Undecided,
    instance_count: usize,
    /// Whether a goal was met inside its own proof, after which no failure is remembered.
    has_met_cycle: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// It reads the memo and adds to it.
    Remembering,
    /// It only adds to the memo.
    Afresh,
    /// It takes every goal of `Eq` to hold, and leaves the memo alone.
    GivenEq,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// The search is inside the proof of this goal.
    Open,
    Done,
}

impl<'a> Search<'a> {
    fn new(db: Db<'a>, root: &Goal, generics: &'a [Generic], mode: Mode) -> Self {
        Self {
            db,
            generics,
            environment: Environment::new(root, generics),
            mode,
            visited: FxHashMap::default(),
            well_founded: FxHashMap::default(),
            proven: Vec::new(),
            undecided: Undecided::new(),
            instance_count: 0,
            has_met_cycle: false,
        }
    }

    fn run(mut self, goal: &Goal) -> Result<Undecided, Unmet> {
        self.prove(goal.clone())?;
        for goal in std::mem::take(&mut self.proven) {
            self.remember(goal, Ok(()));
        }
        Ok(self.undecided)
    }

    /// Proves a goal, unless it has been met in this search or decided in an earlier one.
    fn prove(&mut self, goal: Goal) -> Result<(), Unmet> {
        let builtin = self.db.lang().builtin(goal.of_trait.id);
        if self.mode == Mode::GivenEq && builtin == Some(BuiltinTrait::Eq) {
            return Ok(());
        }
        // The commonest goals, such as `Float: Add`, are quicker to decide than to look up.
        let is_leaf = |ty: &Ty| ty.size() == 1 && !matches!(ty, Ty::Adt(..));
        if builtin.is_some() && goal.types().all(is_leaf) {
            return self.apply_rule(&goal);
        }
        if let Some(&progress) = self.visited.get(&goal) {
            self.has_met_cycle |= progress == Progress::Open;
            return Ok(());
        }
        if let Some(answer) = self.recall(&goal) {
            self.visited.insert(goal, Progress::Done);
            self.count_instances(answer.instance_count)?;
            return answer.result;
        }
        self.check_growth(&goal)?;

        self.visited.insert(goal.clone(), Progress::Open);
        let result = recurse(|| self.apply_rule(&goal));
        self.visited.insert(goal.clone(), Progress::Done);
        match &result {
            Ok(()) => self.proven.push(goal),
            // In a cycle, the part that is blamed depends on where the search came in.
            Err(_) if self.has_met_cycle => {}
            Err(Unmet::Endless) => {}
            // A goal that no rule fits is as quick to decide as to look up, and there may be one
            // for each pair of a type and a trait.
            Err(Unmet::Lacks { part, .. }) if *part == goal => {}
            Err(_) => self.remember(goal, result.clone()),
        }
        result
    }

    fn apply_rule(&mut self, goal: &Goal) -> Result<(), Unmet> {
        match self.db.rule(goal, self.generics) {
            Rule::Holds => {}
            Rule::Undecided => self.undecided.push(goal.clone()),
            Rule::Fails => {
                return Err(Unmet::Lacks {
                    part: goal.clone(),
                    field: None,
                });
            }
            Rule::Impl(id, args) => {
                if self.db.is_blanket(id) {
                    self.check_well_founded(goal)?;
                }
                for bound in self.db.impl_bounds(id, &args) {
                    self.prove(bound)?;
                }
            }
            Rule::Parts(parts) => {
                for (ty, field) in parts {
                    let of_trait = goal.of_trait.clone();
                    let result = self.prove(Goal { ty, of_trait });
                    result.map_err(|unmet| unmet.inside(field))?;
                }
            }
        }
        Ok(())
    }

    /// Fails if the blanket `impl`s behind a goal form a cycle.
    ///
    /// This is a search of its own because [`Self::prove`] visits each goal once, and may first
    /// come to a member of the cycle by way of a field.
    fn check_well_founded(&mut self, goal: &Goal) -> Result<(), Unmet> {
        let progress = self.well_founded.get(goal).copied();
        let is_proven = || self.recall(goal).is_some_and(|it| it.result.is_ok());
        if progress == Some(Progress::Done) || is_proven() {
            return Ok(());
        }
        let (blanket, args) = match self.db.rule(goal, self.generics) {
            Rule::Impl(id, args) if self.db.is_blanket(id) => (id, args),
            _ => return Ok(()),
        };
        if progress == Some(Progress::Open) {
            self.has_met_cycle = true;
            return Err(Unmet::Circular {
                part: goal.clone(),
                blanket,
            });
        }
        if !goal.of_trait.args.is_empty() {
            self.check_growth(goal)?;
        }
        self.well_founded.insert(goal.clone(), Progress::Open);
        for bound in self.db.impl_bounds(blanket, &args) {
            recurse(|| self.check_well_founded(&bound))?;
        }
        self.well_founded.insert(goal.clone(), Progress::Done);
        Ok(())
    }

    /// Fails if the search has met too large a type, or too many instances of generic declarations.
    fn check_growth(&mut self, goal: &Goal) -> Result<(), Unmet> {
        if goal.types().any(|ty| ty.size() > MAX_TYPE_SIZE) {
            return Err(Unmet::Endless);
        }
        let is_instance = !goal.of_trait.args.is_empty()
            || matches!(&goal.ty, Ty::Adt(adt, args) if !args.is_empty() && !self.db.is_library(adt.module));
        self.count_instances(usize::from(is_instance))
    }

    fn count_instances(&mut self, count: usize) -> Result<(), Unmet> {
        self.instance_count += count;
        if self.instance_count > MAX_INSTANCES {
            return Err(Unmet::Endless);
        }
        Ok(())
    }

    fn recall(&self, goal: &Goal) -> Option<Answer> {
        if self.mode != Mode::Remembering {
            return None;
        }
        self.db.types().recall(goal, &self.environment)
    }

    fn remember(&self, goal: Goal, result: Result<(), Unmet>) {
        if self.mode != Mode::GivenEq {
            let answer = Answer {
                result,
                instance_count: self.instance_count,
            };
            self.db.types().remember(goal, &self.environment, answer);
        }
    }
}

//! Decides which variables keep their values, and has the runtime copy those.

#![allow(
    unsafe_code,
    reason = "it vouches that two programs give a variable the same type"
)]

use std::iter::zip;
use std::sync::Arc;

use hir::GlobalId;
use runtime::{Obstacle, Runtime, Transplant};

use super::outline::{Outline, Type, Variable};
use super::recipes::Changes;
use super::{LossReason, ReloadReport};
use crate::compilation::Job;
use crate::loaded::Loaded;
use crate::{Error, ErrorKind, Program};

/// Which of the old script's variables go on to the new.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carry {
    /// Only those that the host gave it.
    Given,
    All,
}

/// The two programs of a reload, and the copy between their runtimes.
struct Handover<'a> {
    old: Arc<Outline>,
    new: Arc<Outline>,
    transplant: Transplant<'a>,
}

/// Runs the top level of `next`, with variables from `old`, which has started. After a success `old`
/// must be dropped, as its opaque values have moved. After a failure it is as it was, and `next` must be.
pub(super) fn start_after(
    old: &mut Loaded,
    next: &mut Loaded,
    carry: Carry,
) -> Result<ReloadReport, Error> {
    let variables = old.program.0.host.variables.iter();
    let variables = variables.filter(|it| it.constant.is_none() && old.given.contains(&it.id));
    let given = Vec::from_iter(variables.map(|it| it.id));
    let mut report = ReloadReport::new([]);
    if carry == Carry::Given && given.is_empty() {
        next.check_ready()?;
        next.run_top_level()?;
        return Ok(report);
    }
    let programs = [old.program.clone(), next.program.clone()];
    let job = Job::new(&next.program.0.engine, Some(&next.script));
    let mut handover = Handover {
        old: old.grow(|it| it.outline(&job))?,
        new: next.grow(|it| it.outline(&job))?,
        transplant: Transplant::new(&mut old.instance.runtime, &mut next.instance.runtime),
    };
    // SAFETY: each step is given the runtime of `next`, which has linked its outline and outlives the
    // handover. Each runtime's top level has run to its end before the script's variables are copied.
    unsafe {
        handover.lend_given(next, &given)?;
        next.check_ready()?;
        next.run_top_level()?;
        let runtime = &mut next.instance.runtime;
        if carry == Carry::All {
            report = handover.keep_all(runtime, &programs)?;
        }
        handover
            .transplant
            .finish(runtime)
            .map_err(failure_to_keep)?;
    }
    Ok(report)
}

/// # Safety
///
/// The methods must be given the new runtime, as those of a [`Transplant`] must, and the variables that
/// they keep must be set in the old.
impl Handover<'_> {
    unsafe fn lend_given(&mut self, next: &mut Loaded, given: &[GlobalId]) -> Result<(), Error> {
        let (olds, news) = (self.old.clone(), self.new.clone());
        for old in (olds.host_variables.iter()).filter(|it| given.contains(&it.id)) {
            // A program of another engine may not declare it.
            let Some(new) = news.host_variable(&old.name) else {
                continue;
            };
            let runtime = &mut next.instance.runtime;
            // SAFETY: passed on from the caller.
            if let Err(reason) = unsafe { self.keep(runtime, old, new, Carry::Given)? } {
                let name = &old.name.path;
                return Err(Error::mismatch(format!(
                    "cannot carry the host's variable `{name}` through a reload: {reason}"
                )));
            }
            next.given.push(new.id);
        }
        // SAFETY: passed on from the caller.
        unsafe { self.transplant.lend(&mut next.instance.runtime) }.map_err(failure_to_keep)
    }

    unsafe fn keep_all(
        &mut self,
        runtime: &mut Runtime,
        programs: &[Program; 2],
    ) -> Result<ReloadReport, Error> {
        let (olds, news) = (self.old.clone(), self.new.clone());
        let mut changes = news.recipes.changes_since(&olds.recipes);
        // SAFETY: passed on from the caller.
        unsafe { self.compare_host_constants(runtime, programs, &mut changes) };
        let mut verdicts = vec![Err(LossReason::Removed); olds.variables.len()];
        // Whether a constant has changed depends on what becomes of the variables that it reads.
        let mut order = Vec::from_iter(news.variables.iter().enumerate());
        order.sort_by_key(|(_, variable)| variable.is_constant);
        for (index, new) in order {
            let Some(old_index) = olds.index_of(&new.name) else {
                changes.spread_from(index);
                continue;
            };
            let old = &olds.variables[old_index];
            verdicts[old_index] = match changes.includes(index) {
                true => common_type(old, new).and(Err(LossReason::Redefined)),
                // SAFETY: passed on from the caller.
                false => unsafe { self.keep(runtime, old, new, Carry::All)? },
            };
            if verdicts[old_index].is_err() {
                changes.spread_from(index);
            }
        }
        let verdicts = olds.variables.iter().map(|it| &it.name).zip(verdicts);
        let visible = verdicts.filter(|(name, _)| name.shadows == 0);
        Ok(ReloadReport::new(
            visible.map(|(name, verdict)| (name.path.clone(), verdict)),
        ))
    }

    /// Notes each constant that the engine of the new program, which is the second, may have changed.
    unsafe fn compare_host_constants(
        &self,
        runtime: &Runtime,
        programs: &[Program; 2],
        changes: &mut Changes<'_>,
    ) {
        let [old_host, new_host] = programs.each_ref().map(|it| &it.0.host);
        for (new, node) in zip(&self.new.host_variables, self.new.variables.len()..) {
            let Some(constant) = new_host.constant(new.id) else {
                continue;
            };
            let is_unchanged = self.old.host_variable(&new.name).is_some_and(|old| {
                old_host.constant(old.id).is_some_and(|it| {
                    Arc::ptr_eq(it, constant)
                        || common_type(old, new).is_ok()
                            // SAFETY: the types are alike, and each script has stored its constants.
                            && unsafe { self.transplant.is_unchanged(runtime, &old.words, &new.words) }
                })
            });
            if !is_unchanged {
                changes.spread_from(node);
            }
        }
    }

    unsafe fn keep(
        &mut self,
        runtime: &mut Runtime,
        old: &Variable,
        new: &Variable,
        step: Carry,
    ) -> Result<Result<(), LossReason>, Error> {
        let variable = match common_type(old, new) {
            Ok(ty) => runtime::Variable {
                schema: &ty.schema,
                old_words: &old.words,
                new_words: &new.words,
                folded_words: &new.folded_words,
                is_given: step == Carry::Given,
            },
            Err(reason) => return Ok(Err(reason)),
        };
        // SAFETY: the types are alike, and the rest is passed on from the caller.
        let kept = unsafe { self.transplant.keep(runtime, &variable) }.map_err(failure_to_keep)?;
        Ok(kept.map_err(|obstacle| match obstacle {
            Obstacle::Function => LossReason::HoldsFunction,
            Obstacle::Folded => LossReason::Redefined,
        }))
    }
}

/// The type of the new variable, if that is like the old one's.
fn common_type<'a>(old: &Variable, new: &'a Variable) -> Result<&'a Type, LossReason> {
    match (&old.ty, &new.ty) {
        (Some(old), Some(new)) if old.is_like(new) => Ok(new),
        (None, None) => Err(LossReason::TypeTooLarge),
        _ => Err(LossReason::TypeChanged),
    }
}

fn failure_to_keep(failure: runtime::Failure) -> Error {
    let message = format!("cannot keep the variables through the reload: {failure}");
    Error::plain(ErrorKind::of(&failure), message)
}

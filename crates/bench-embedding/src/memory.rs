//! What Eldiro's scripts and parked runs weigh, and whether anything is left when they go.

use anyhow::{Context, Result};
use eldiro::Backend;

use crate::Contender;
use crate::with_eldiro::Eldiro;

const COUNT: usize = 10_000;

pub(crate) fn report() -> Result<()> {
    println!("\n| Resident KiB that 10,000 add | VM | JIT |\n|---|--:|--:|");
    let mut backends = [Eldiro::new(Backend::Vm)?, Eldiro::new(Backend::Jit)?];
    // All is kept to the end, or one row would fill the memory that another has freed.
    let mut kept: Vec<Box<dyn std::any::Any>> = Vec::new();
    let mut row = |name: &str, round: &mut dyn FnMut(&mut Eldiro) -> Result<()>| -> Result<()> {
        let [vm, jit] = backends.each_mut().map(|it| growth(|| round(it)));
        println!("| {name} | {} | {} |", vm?, jit?);
        Ok(())
    };
    row("Engines that are dropped", &mut |it| it.start().map(drop))?;
    row("Reloads", &mut Eldiro::reload)?;
    row("Parked runs of one script", &mut |it| {
        it.park().map(|run| kept.push(Box::new(run)))
    })?;
    row("Short scripts, each with a parked run", &mut |it| {
        it.park_in_new_script()
            .map(|both| kept.push(Box::new(both)))
    })?;
    row("States of the 300-line script", &mut |it| {
        it.long_script().map(|script| kept.push(Box::new(script)))
    })
}

/// How many KiB of resident memory the rounds add, after a few to warm up.
fn growth(mut round: impl FnMut() -> Result<()>) -> Result<isize> {
    let mut resident_after = |rounds: usize| -> Result<isize> {
        (0..rounds).try_for_each(|_| round())?;
        let memory = memory_stats::memory_stats().context("cannot weigh the process")?;
        Ok((memory.physical_mem / 1024) as isize)
    };
    let before = resident_after(100)?;
    Ok(resident_after(COUNT)? - before)
}

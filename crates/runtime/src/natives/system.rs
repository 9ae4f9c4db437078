//! `std::env`, `process::exit`, the clocks of `std::time` and the entropy of `std::random`.

use std::env::VarError;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::string_list;
use crate::io::MAX_WAIT;
use crate::{Capability, Cx, Failure, FailureKind, List, Outcome};

pub(super) fn args<'a>(cx: &mut Cx<'a>) -> Outcome<List<'a>> {
    let args = cx.runtime.capabilities.args.clone();
    string_list(cx, &args, |cx, arg| cx.new_string(arg))
}

pub(super) fn is_testing(cx: &mut Cx<'_>) -> Outcome<bool> {
    Ok(cx.runtime.capabilities.is_testing)
}

pub(super) fn var(cx: &mut Cx<'_>, name: &str) -> Outcome<Option<String>> {
    cx.require(Capability::Environment)?;
    // The name is copied to be asked for.
    crate::check_system_room(name.len())?;
    match std::env::var(name) {
        Ok(value) => Ok(Some(value)),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => Err(Failure::message(format!(
            "the environment variable `{name}` is not UTF-8"
        ))),
    }
}

pub(super) fn exit(cx: &mut Cx<'_>, code: i64) -> Outcome<()> {
    cx.require(Capability::Exit)?;
    // The system keeps only the low byte, which would turn 256 into a success.
    Err(match u8::try_from(code) {
        Ok(code) => FailureKind::Exit(code.into()).into(),
        Err(_) => Failure::message(format!("an exit code is from 0 to 255, but this is {code}")),
    })
}

pub(super) fn now(cx: &mut Cx<'_>) -> Outcome<f64> {
    cx.require(Capability::Clock)?;
    Ok(seconds_since_1970(SystemTime::now()))
}

pub(super) fn seconds_since_1970(time: SystemTime) -> f64 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(since) => since.as_secs_f64(),
        Err(before) => -before.duration().as_secs_f64(),
    }
}

pub(super) fn clock(cx: &mut Cx<'_>) -> Outcome<f64> {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    cx.require(Capability::Clock)?;
    Ok(ORIGIN.elapsed().as_secs_f64())
}

pub(super) fn sleep(cx: &mut Cx<'_>, seconds: f64) -> Outcome<()> {
    cx.require(Capability::Sleep)?;
    if seconds.is_nan() || seconds < 0.0 {
        return Err(Failure::message(format!(
            "cannot sleep for {seconds:?} seconds"
        )));
    }
    cx.flush()?;
    let duration = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let start = Instant::now();
    while let Some(left) = duration.checked_sub(start.elapsed()) {
        cx.poll()?;
        std::thread::sleep(left.min(MAX_WAIT));
    }
    Ok(())
}

pub(super) fn entropy(cx: &mut Cx<'_>) -> Outcome<u64> {
    cx.require(Capability::Entropy)?;
    Ok(RandomState::new().hash_one(()))
}

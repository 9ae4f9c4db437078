//! The loop that takes each request to the code that answers it.

mod control;

use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use engine::InterruptHandle;
use engine::debugger::Motion;
use serde_json::{Value, json};

use self::control::Goal;
use crate::breakpoints::Breakpoints;
use crate::outbox::{Category, Outbox, TICK};
use crate::program::{Job, Program};
use crate::request::{self, Answer, Error, Request};
use crate::sources::Sources;
use crate::stopped::{References, Stopped};
use crate::streams::Streams;
use crate::{Host, launch};

/// A program has one thread.
const THREAD_ID: i64 = 1;

struct Adapter<'a> {
    host: Host<'a>,
    outbox: Outbox,
    /// For the program's thread to say that it has halted.
    inputs: Sender<Input>,
    phase: Phase,
    sources: Sources,
    breakpoints: Breakpoints,
    program: Program,
    /// There is one once the program has been launched.
    interrupt: Option<InterruptHandle>,
    goal: Goal,
    /// The table for the next stop.
    references: References,
}

enum Input {
    Request(Request),
    Malformed(String),
    Halted,
    End,
}

/// How far the conversation has got. The launch may come before or after the configuration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Uninitialized,
    Initializing,
    Configuring,
    Configured,
    Started,
    Disconnected,
}

pub(crate) fn run(streams: Streams, host: Host<'_>) -> io::Result<()> {
    let (inputs, receiver) = mpsc::channel();
    let sender = inputs.clone();
    thread::Builder::new().spawn(move || {
        for request in request::read_all(streams.input) {
            _ = sender.send(request.map_or_else(Input::Malformed, Input::Request));
        }
        _ = sender.send(Input::End);
    })?;

    let mut adapter = Adapter {
        host,
        outbox: Outbox::new(streams.output, streams.captured),
        inputs,
        phase: Phase::Uninitialized,
        sources: Sources::default(),
        breakpoints: Breakpoints::default(),
        program: Program::NotLaunched,
        interrupt: None,
        goal: Goal::Entry,
        references: References::default(),
    };
    while adapter.phase != Phase::Disconnected {
        let timeout = match adapter.program {
            Program::Running(_) => TICK,
            _ => Duration::MAX,
        };
        match receiver.recv_timeout(timeout) {
            Ok(Input::Request(request)) => {
                let answer = adapter.answer(&request);
                adapter.outbox.send(request.response(answer));
            }
            Ok(Input::Malformed(fault)) => {
                let text = format!("the debug adapter has skipped a message: {fault}");
                adapter.outbox.print_line(Category::Console, &text);
            }
            Ok(Input::End) => adapter.disconnect(),
            Ok(Input::Halted) | Err(_) => {}
        }
        adapter.advance();
        adapter.outbox.tick()?;
    }
    Ok(())
}

impl Adapter<'_> {
    fn answer(&mut self, request: &Request) -> Answer {
        let command = request.command.as_str();
        if self.phase == Phase::Uninitialized && !matches!(command, "initialize" | "disconnect") {
            return Err("the first request must be `initialize`".into());
        }
        // Some clients send 0 until they have heard of a thread.
        if let Some(id) = request.arguments["threadId"].as_i64()
            && !matches!(id, 0 | THREAD_ID)
        {
            return Err(format!("there is no thread {id}").into());
        }
        match command {
            "initialize" => self.initialize(request),
            "setBreakpoints" if request.arguments["source"].is_null() => {
                Err("`setBreakpoints` needs a `source`".into())
            }
            "setBreakpoints" | "setFunctionBreakpoints" => self.set_breakpoints(request),
            "threads" => Ok(json!({ "threads": [{ "id": THREAD_ID, "name": "main" }] })),
            "source" => self.sources.content(request.arguments()?),
            "stackTrace" => {
                stopped(&mut self.program)?.stack_trace(&mut self.sources, request.arguments()?)
            }
            "scopes" => stopped(&mut self.program)?.scopes(request.arguments()?),
            "variables" => stopped(&mut self.program)?.variables(request.arguments()?),
            "evaluate" => stopped(&mut self.program)?.evaluate(request.arguments()?),
            "exceptionInfo" => stopped(&mut self.program)?.exception_info(),
            "continue" => {
                self.resume(Motion::Continue)?;
                Ok(json!({ "allThreadsContinued": true }))
            }
            _ => self.obey(request).map(|()| Value::Null),
        }
    }

    /// The requests whose responses say nothing.
    fn obey(&mut self, request: &Request) -> Result<(), Error> {
        let by_instruction = request.arguments["granularity"] == "instruction";
        match request.command.as_str() {
            "launch" => self.launch(request)?,
            "configurationDone" => self.phase = self.phase.max(Phase::Configured),
            // A program cannot catch an error, so there is nothing to choose: each one stops it.
            "setExceptionBreakpoints" => {}
            "next" | "stepIn" if by_instruction => self.resume(Motion::Instruction)?,
            "next" => self.resume(Motion::StepOver(0))?,
            "stepIn" => self.resume(Motion::StepIn)?,
            "stepOut" => self.resume(Motion::StepOut(0))?,
            "pause" => self.pause()?,
            "terminate" => self.kill(),
            "disconnect" => self.disconnect(),
            "attach" => return Err("a running program cannot be attached to; use `launch`".into()),
            command => return Err(format!("the request `{command}` is not supported").into()),
        }
        Ok(())
    }

    fn initialize(&mut self, request: &Request) -> Answer {
        if self.phase != Phase::Uninitialized {
            return Err("`initialize` may be sent only once".into());
        }
        self.sources.conventions = request.arguments()?;
        self.phase = Phase::Initializing;
        Ok(capabilities())
    }

    fn launch(&mut self, request: &Request) -> Result<(), Error> {
        if !matches!(self.program, Program::NotLaunched) {
            return Err("a program has already been launched".into());
        }
        let (job, interrupt) = launch::launch(&self.host, &self.outbox, request.arguments()?)?;
        if let Job::Resume(debugger, _) = &job {
            self.sources.add_program(debugger);
        }
        self.program = Program::Ready(job);
        self.interrupt = Some(interrupt);
        Ok(())
    }

    fn set_breakpoints(&mut self, request: &Request) -> Answer {
        let arguments = request.arguments()?;
        self.program.break_in();
        // The response is only about the new ones, so earlier ones get their events first.
        self.place_pending_breakpoints();
        let ids = self.breakpoints.replace(arguments);
        if let Some(debugger) = self.program.debugger() {
            self.breakpoints.apply(debugger, &mut self.sources);
        }
        Ok(json!({ "breakpoints": self.breakpoints.describe(&ids) }))
    }

    fn place_pending_breakpoints(&mut self) {
        let Some(debugger) = self.program.debugger() else {
            return;
        };
        let ids = self.breakpoints.apply(debugger, &mut self.sources);
        for breakpoint in self.breakpoints.describe(&ids) {
            let body = json!({ "reason": "changed", "breakpoint": breakpoint });
            self.outbox.event("breakpoint", body);
        }
    }

    fn disconnect(&mut self) {
        self.kill();
        self.phase = Phase::Disconnected;
    }
}

impl Drop for Adapter<'_> {
    fn drop(&mut self) {
        // After a panic, its message is among what has been captured.
        self.outbox.end_output();
        self.kill();
    }
}

fn stopped(program: &mut Program) -> Result<&mut Stopped, Error> {
    match program {
        Program::Stopped(stopped) => Ok(stopped),
        _ => Err(Error::NotStopped),
    }
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsFunctionBreakpoints": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsDelayedStackTraceLoading": true,
        "supportsSteppingGranularity": true,
        "supportsTerminateRequest": true,
    })
}

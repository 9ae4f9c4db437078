//! The least of an editor. Its project's path has a space and an accent, which every test so covers.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use expect_test::Expect;
use serde_json::{Value, json};

use crate::support::Folder;

pub(super) struct Client {
    pub(super) folder: Folder,
    adapter: Child,
    messages: BufReader<ChildStdout>,
    sent: u64,
    received: u64,
    /// Those that came while the client waited for a response.
    pub(super) events: VecDeque<Value>,
}

impl Client {
    /// Starts an adapter, and sends it nothing.
    pub(super) fn spawn(files: &[(&str, &str)]) -> Self {
        let add = |folder: Folder, (name, text): &(&str, &str)| {
            folder.with(&format!("my café/{name}"), text)
        };
        let folder = files.iter().fold(Folder::new(), add);
        let mut command = folder.command(&["dap"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut adapter = command.spawn().unwrap();
        Self {
            folder,
            messages: BufReader::new(adapter.stdout.take().unwrap()),
            adapter,
            sent: 0,
            received: 0,
            events: VecDeque::new(),
        }
    }

    pub(super) fn start(files: &[(&str, &str)]) -> Self {
        let mut client = Self::spawn(files);
        client.initialize(json!({}));
        client
    }

    /// A client that has launched `a.eld`, and may still set breakpoints before it runs.
    pub(super) fn launched(text: &str, arguments: Value) -> Self {
        let mut client = Self::start(&[("a.eld", text)]);
        client.launch("a.eld", arguments);
        client
    }

    pub(super) fn running(text: &str, arguments: Value) -> Self {
        let mut client = Self::launched(text, arguments);
        client.request("configurationDone", Value::Null);
        client
    }

    pub(super) fn stopped_at(text: &str, line: u32) -> Self {
        let mut client = Self::launched(text, json!({}));
        client.set_breakpoints("a.eld", json!([{ "line": line }]));
        client.request("configurationDone", Value::Null);
        client.event("stopped");
        client
    }

    pub(super) fn initialize(&mut self, mut arguments: Value) -> Value {
        arguments["adapterID"] = "eldiro".into();
        let capabilities = self.request("initialize", arguments);
        assert!(self.events.is_empty(), "the response comes first");
        self.event("initialized");
        capabilities
    }

    pub(super) fn launch(&mut self, name: &str, mut arguments: Value) {
        arguments["program"] = self.path(name).into();
        self.request("launch", arguments);
    }

    pub(super) fn path(&self, name: &str) -> String {
        let root = self.folder.path("").canonicalize().unwrap();
        root.join("my café").join(name).display().to_string()
    }

    pub(super) fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let input = self.adapter.stdin.as_mut().unwrap();
        input.write_all(bytes.as_ref()).unwrap();
    }

    pub(super) fn send(&mut self, body: &str) {
        framing::write(self.adapter.stdin.as_mut().unwrap(), body).unwrap();
    }

    fn receive(&mut self) -> Value {
        let frame = framing::read(&mut self.messages).unwrap();
        let body = frame.expect("the adapter has ended").unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        self.received += 1;
        assert_eq!(message["seq"], self.received);
        message
    }

    pub(super) fn response(&mut self, command: &str, arguments: Value) -> Value {
        self.sent += 1;
        let mut request = json!({ "seq": self.sent, "type": "request", "command": command });
        if !arguments.is_null() {
            request["arguments"] = arguments;
        }
        self.send(&request.to_string());
        loop {
            let message = self.receive();
            if message["type"] == "response" {
                assert_eq!(message["request_seq"], self.sent);
                assert_eq!(message["command"], command);
                return message;
            }
            self.events.push_back(message);
        }
    }

    /// The body of a response that must be a success.
    #[track_caller]
    pub(super) fn request(&mut self, command: &str, arguments: Value) -> Value {
        let mut response = self.response(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    /// The message of a response that must be a failure.
    #[track_caller]
    pub(super) fn refusal(&mut self, command: &str, arguments: Value) -> String {
        let response = self.response(command, arguments);
        assert_eq!(response["success"], false, "{response}");
        self.show(&response["message"])
    }

    pub(super) fn next_event(&mut self) -> Value {
        self.events.pop_front().unwrap_or_else(|| self.receive())
    }

    /// The body of the next event of this kind. Those before it are dropped.
    pub(super) fn event(&mut self, name: &str) -> Value {
        loop {
            let mut event = self.next_event();
            if event["event"] == name {
                return event["body"].take();
            }
            assert_ne!(event["event"], "terminated", "there was no `{name}`");
        }
    }

    /// What happens until the program stops or ends: its output, and then where and why.
    pub(super) fn wait(&mut self) -> String {
        let mut story = String::new();
        loop {
            let event = self.next_event();
            let body = &event["body"];
            match event["event"].as_str().unwrap() {
                "output" if body["category"] == "stdout" => story += &self.show(&body["output"]),
                "output" => {
                    for line in self.show(&body["output"]).lines() {
                        story += &format!("[{}] {line}\n", text(&body["category"]));
                    }
                }
                "breakpoint" => story += &self.show_breakpoint(&body["breakpoint"]),
                "stopped" => {
                    let frame = &self.frames(json!({ "levels": 1 }))[0];
                    let place = self.show_frame(frame);
                    return story + &format!("{} at {place}", text(&body["reason"]));
                }
                "exited" => story += &format!("exited with {}\n", body["exitCode"]),
                "terminated" => return story,
                _ => {}
            }
        }
    }

    /// Sends each of these requests in turn, and compares what comes of them.
    #[track_caller]
    pub(super) fn check(&mut self, commands: &str, expect: Expect) {
        let mut story = String::new();
        for command in commands.split_whitespace() {
            self.request(command, json!({ "threadId": 1 }));
            let is_early = |it: &Value| it["event"] == "stopped" || it["event"] == "exited";
            assert!(
                !self.events.iter().any(is_early),
                "the response comes first"
            );
            story += &self.wait();
        }
        expect.assert_eq(&story);
    }

    pub(super) fn set_breakpoints(&mut self, name: &str, breakpoints: Value) -> String {
        let source = json!({ "path": self.path(name) });
        let arguments = json!({ "source": source, "breakpoints": breakpoints });
        let body = self.request("setBreakpoints", arguments);
        self.show_breakpoints(&body)
    }

    pub(super) fn frames(&mut self, mut arguments: Value) -> Vec<Value> {
        arguments["threadId"] = 1.into();
        list(&self.request("stackTrace", arguments)["stackFrames"])
    }

    pub(super) fn backtrace(&mut self) -> String {
        let frames = self.frames(json!({}));
        frames.iter().map(|it| self.show_frame(it)).collect()
    }

    pub(super) fn frame_id(&mut self, index: usize) -> Value {
        self.frames(json!({ "startFrame": index, "levels": 1 }))[0]["id"].take()
    }

    pub(super) fn scopes(&mut self, frame: usize) -> Vec<Value> {
        let arguments = json!({ "frameId": self.frame_id(frame) });
        list(&self.request("scopes", arguments)["scopes"])
    }

    pub(super) fn scope(&mut self, frame: usize, name: &str) -> String {
        let scope = self.scopes(frame).into_iter().find(|it| it["name"] == name);
        show_variables(&self.children(&scope.unwrap(), json!({})))
    }

    pub(super) fn children(&mut self, parent: &Value, mut arguments: Value) -> Vec<Value> {
        arguments["variablesReference"] = parent["variablesReference"].clone();
        list(&self.request("variables", arguments)["variables"])
    }

    /// The body of the response, in the innermost frame.
    pub(super) fn evaluate(&mut self, expression: &str) -> Value {
        let arguments = json!({ "expression": expression, "frameId": self.frame_id(0) });
        self.request("evaluate", arguments)
    }

    /// Text without the project's path.
    pub(super) fn show(&self, value: &Value) -> String {
        text(value).replace(&self.path(""), "")
    }

    pub(super) fn show_frame(&self, frame: &Value) -> String {
        let file = self.show_source(&frame["source"]);
        format!("{file}:{} in {}\n", frame["line"], text(&frame["name"]))
    }

    pub(super) fn show_breakpoints(&self, body: &Value) -> String {
        let all = list(&body["breakpoints"]);
        all.iter().map(|it| self.show_breakpoint(it)).collect()
    }

    fn show_breakpoint(&self, it: &Value) -> String {
        let state = match it["verified"] == true {
            true => format!("set at {}:{}", self.show_source(&it["source"]), it["line"]),
            false => text(&it["reason"]),
        };
        let message = it.get("message").map(|it| format!(": {}", self.show(it)));
        format!("#{} {state}{}\n", it["id"], message.unwrap_or_default())
    }

    fn show_source(&self, source: &Value) -> String {
        self.show(source.get("path").unwrap_or(&source["name"]))
    }

    /// Closes the adapter's input, and waits for its exit code.
    pub(super) fn hang_up(&mut self) -> Option<i32> {
        self.adapter.wait().unwrap().code()
    }

    /// Waits for the adapter to end though its input is open.
    pub(super) fn exit_code(&mut self) -> Option<i32> {
        let _input = self.adapter.stdin.take();
        self.hang_up()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.adapter.kill();
        _ = self.adapter.wait();
    }
}

pub(super) fn show_variables(variables: &[Value]) -> String {
    let show = |it: &Value| {
        let [name, ty, value] = ["name", "type", "value"].map(|key| text(&it[key]));
        format!("{name}: {ty} = {value}\n")
    };
    variables.iter().map(show).collect()
}

pub(super) fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().unwrap().clone()
}

//! The least of an editor. Its project's path has a space and an accent, which every test so covers.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use expect_test::Expect;
use serde_json::{Value, json};

use crate::support::Folder;

pub(super) struct Client {
    pub(super) folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The latest diagnostics of each file.
    diagnostics: BTreeMap<String, Value>,
    /// What else the server has sent of its own accord.
    pub(super) unasked: Vec<Value>,
    version: i32,
}

impl Client {
    /// Starts a server, and sends it nothing.
    pub(super) fn spawn(files: &[(&str, &str)]) -> Self {
        let add = |folder: Folder, (name, text): &(&str, &str)| {
            folder.with(&format!("my café/{name}"), text)
        };
        let folder = files.iter().fold(Folder::new(), add);
        let mut command = folder.command(&["lsp"]);
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self {
            folder,
            server,
            output,
            diagnostics: BTreeMap::new(),
            unasked: Vec::new(),
            version: 0,
        }
    }

    pub(super) fn start(files: &[(&str, &str)]) -> Self {
        let mut client = Self::spawn(files);
        client.initialize(modern_capabilities());
        client
    }

    /// A server with `a.eld` open, which was never saved.
    pub(super) fn editing(text: &str) -> Self {
        let mut client = Self::start(&[]);
        client.open("a.eld", text);
        client
    }

    pub(super) fn initialize(&mut self, capabilities: Value) -> Value {
        self.initialize_in("", capabilities)
    }

    pub(super) fn initialize_in(&mut self, root: &str, capabilities: Value) -> Value {
        let params =
            json!({ "processId": null, "rootUri": self.uri(root), "capabilities": capabilities });
        let result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result
    }

    pub(super) fn uri(&self, name: &str) -> String {
        format!(
            "file://{}my%20caf%C3%A9/{name}",
            self.folder.path("").display()
        )
    }

    pub(super) fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes.as_ref())
            .unwrap();
    }

    pub(super) fn send(&mut self, body: impl ToString) {
        self.send_bytes(body.to_string().as_bytes());
    }

    pub(super) fn send_bytes(&mut self, body: &[u8]) {
        self.write(format!("Content-Length: {}\r\n\r\n", body.len()));
        self.write(body);
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub(super) fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(
                self.output.read_line(&mut header).unwrap(),
                0,
                "the server has ended"
            );
        }
        let length = header.strip_prefix("Content-Length: ").unwrap().trim();
        let mut body = vec![0; length.parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    /// The next reply.
    pub(super) fn reply(&mut self) -> Value {
        loop {
            let message = self.receive();
            match message["method"].as_str() {
                None => return message,
                Some("textDocument/publishDiagnostics") => {
                    let Value::Object(params) = &message["params"] else {
                        continue;
                    };
                    let uri = params["uri"].as_str().unwrap().to_owned();
                    self.diagnostics.insert(uri, params["diagnostics"].clone());
                }
                Some(_) => self.unasked.push(message),
            }
        }
    }

    /// The result, or else the error.
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }));
        let reply = self.reply();
        assert_eq!(reply["id"], method);
        reply.get("result").unwrap_or(&reply["error"]).clone()
    }

    /// A request about one file.
    pub(super) fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(method, params)
    }

    #[track_caller]
    pub(super) fn check(&mut self, method: &str, name: &str, params: Value, expect: Expect) {
        let result = self.ask(&format!("textDocument/{method}"), name, params);
        expect.assert_eq(&self.show(&result));
    }

    pub(super) fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "eldiro", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(super) fn change(&mut self, name: &str, changes: &[(Value, &str)]) {
        self.version += 1;
        let document = json!({ "uri": self.uri(name), "version": self.version });
        let changes = changes
            .iter()
            .map(|(range, text)| json!({ "range": range, "text": text }));
        let params = json!({ "textDocument": document, "contentChanges": Vec::from_iter(changes) });
        self.notify("textDocument/didChange", params);
    }

    pub(super) fn close(&mut self, name: &str) {
        self.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": self.uri(name) } }),
        );
    }

    /// Compares the first line of each diagnostic that an editor would now show.
    #[track_caller]
    pub(super) fn check_diagnostics(&mut self, expect: Expect) {
        // The server sends them before it answers anything.
        self.request("test/wait", Value::Null);
        let mut lines = Vec::new();
        for (uri, all) in &self.diagnostics {
            for it in all.as_array().unwrap() {
                let headline = it["message"].as_str().unwrap().lines().next().unwrap();
                lines.push(format!(
                    "{} {} {headline}",
                    uri.replace(&self.uri(""), ""),
                    self.show(&it["range"])
                ));
            }
        }
        expect.assert_eq(&lines.join("\n"));
    }

    /// JSON with short positions and paths, and a line for each element of a list.
    pub(super) fn show(&self, value: &Value) -> String {
        let rows = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        Vec::from_iter(rows.iter().map(brief))
            .join("\n")
            .replace(&self.uri(""), "")
    }

    /// Closes the server's input, and waits for its exit code.
    pub(super) fn hang_up(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn modern_capabilities() -> Value {
    let markdown = json!(["markdown", "plaintext"]);
    let kinds = json!({ "valueSet": Vec::from_iter(1..=26) });
    let signature = json!({
        "documentationFormat": markdown,
        "parameterInformation": { "labelOffsetSupport": true },
    });
    let document = json!({
        "codeAction": { "codeActionLiteralSupport": {}, "isPreferredSupport": true },
        "completion": {
            "completionItem": { "documentationFormat": markdown },
            "completionItemKind": kinds,
        },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
        "hover": { "contentFormat": markdown },
        "publishDiagnostics": { "relatedInformation": true },
        "rename": { "prepareSupport": true },
        "signatureHelp": { "signatureInformation": signature },
    });
    json!({ "textDocument": document, "workspace": { "symbol": { "symbolKind": kinds } } })
}

fn brief(value: &Value) -> String {
    match value {
        Value::Object(it) if it.contains_key("character") => {
            format!("{}:{}", it["line"], it["character"])
        }
        Value::Object(it) if it.contains_key("end") => {
            format!("{}-{}", brief(&it["start"]), brief(&it["end"]))
        }
        Value::Object(fields) => {
            let mut fields = Vec::from_iter(
                fields
                    .iter()
                    .map(|(key, it)| format!("{key}: {}", brief(it))),
            );
            fields.sort();
            format!("{{{}}}", fields.join(", "))
        }
        Value::Array(all) => format!("[{}]", Vec::from_iter(all.iter().map(brief)).join(", ")),
        _ => value.to_string(),
    }
}

pub(super) fn at(line: u32, character: u32) -> Value {
    json!({ "position": { "line": line, "character": character } })
}

pub(super) fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": at(start.0, start.1)["position"], "end": at(end.0, end.1)["position"] })
}

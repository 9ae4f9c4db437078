//! Messages in and out. `lsp_server`'s own reader stops at the first bad message, and this goes on.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message, RequestId, ResponseError};
use lsp_types::{CancelNotification, DidChangeTextDocumentNotification, Notification};
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) type Incoming = Result<Received, Malformed>;

pub(crate) struct Received {
    /// Its strings have U+FFFD for whatever is not Unicode.
    pub(crate) message: Message,
    /// The JSON as it came.
    pub(crate) body: Vec<u8>,
}

/// Something that is no message, with the id that it seems to have.
pub(crate) struct Malformed {
    id: Value,
    code: ErrorCode,
    message: String,
    /// Whether it seems to have been meant as a change to a document.
    pub(crate) may_be_change: bool,
}

/// The messages that have arrived and have not been handled.
pub(crate) struct Inbox {
    receiver: Receiver<Incoming>,
    waiting: VecDeque<Incoming>,
}

impl Inbox {
    pub(crate) fn new(input: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut input = BufReader::new(input);
            while let Ok(Some(incoming)) = read(&mut input)
                && sender.send(incoming).is_ok()
            {}
        });
        Self {
            receiver,
            waiting: VecDeque::new(),
        }
    }

    /// Waits for a message. `None` is the end of the input.
    pub(crate) fn next(&mut self) -> Option<Incoming> {
        self.waiting
            .pop_front()
            .or_else(|| self.receiver.recv().ok())
    }

    pub(crate) fn is_empty(&mut self) -> bool {
        self.waiting.extend(self.receiver.try_iter());
        self.waiting.is_empty()
    }

    /// Whether the client has already taken this request back.
    pub(crate) fn is_cancelled(&mut self, id: &RequestId) -> bool {
        self.waiting.extend(self.receiver.try_iter());
        self.waiting.iter().any(|incoming| {
            matches!(incoming, Ok(Received { message: Message::Notification(it), .. })
                if it.method == CancelNotification::METHOD.as_str() && it.params["id"] == json!(id))
        })
    }
}

impl Malformed {
    fn new(id: Value, code: ErrorCode, message: String, text: &str) -> Self {
        let method = DidChangeTextDocumentNotification::METHOD;
        let may_be_change = text.contains(&format!("{method}\""));
        Self {
            id,
            code,
            message,
            may_be_change,
        }
    }

    /// A [`Message`] cannot have the null id that this may need.
    pub(crate) fn reply(self, output: &mut dyn Write) -> io::Result<()> {
        let error = error(self.code, self.message);
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        framing::write(output, &body)
    }
}

pub(crate) fn error(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError {
        code: code as i32,
        message: message.into(),
        data: None,
    }
}

/// The reply to a request that is well formed, but cannot be carried out.
pub(crate) fn failed(message: impl Into<String>) -> ResponseError {
    error(ErrorCode::RequestFailed, message)
}

/// The reply to a request whose parameters make no sense.
pub(crate) fn invalid_params(message: String) -> ResponseError {
    error(ErrorCode::InvalidParams, message)
}

fn read(input: &mut BufReader<impl Read>) -> io::Result<Option<Incoming>> {
    Ok(framing::read(input)?.map(|frame| match frame {
        Ok(body) => decode(body),
        Err(fault) => {
            // Its body is skipped with the next header, but what has arrived of it can be looked at.
            let body = String::from_utf8_lossy(input.buffer());
            let (code, message) = (ErrorCode::ParseError, fault.to_string());
            Err(Malformed::new(Value::Null, code, message, &body))
        }
    }))
}

fn decode(body: Vec<u8>) -> Incoming {
    let text = framing::text(&body);
    let json: Value = serde_json::from_str(&text).map_err(|error| {
        let message = format!("the message is not JSON: {error}");
        Malformed::new(Value::Null, ErrorCode::ParseError, message, &text)
    })?;
    let message = match (json.get("id"), json.get("result").or(json.get("error"))) {
        (None, _) => Deserialize::deserialize(&json).map(Message::Notification),
        (Some(_), None) => Deserialize::deserialize(&json).map(Message::Request),
        (Some(_), Some(_)) => Deserialize::deserialize(&json).map(Message::Response),
    };
    let message = message.map_err(|error| {
        let id = json.get("id").filter(|id| id.is_number() || id.is_string());
        let message = format!("the message is not JSON-RPC: {error}");
        Malformed::new(
            id.cloned().unwrap_or_default(),
            ErrorCode::InvalidRequest,
            message,
            &text,
        )
    })?;
    Ok(Received { message, body })
}

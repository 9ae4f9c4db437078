//! Messages in and out. `lsp_server`'s own reader stops at the first bad message, and this goes on.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message, RequestId, ResponseError};
use lsp_types::{CancelNotification, Notification};
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) type Incoming = Result<Message, Malformed>;

/// Something that is no message, with the id that it seems to have.
pub(crate) struct Malformed {
    id: Value,
    code: ErrorCode,
    message: String,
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
            matches!(incoming, Ok(Message::Notification(it))
                if it.method == CancelNotification::METHOD.as_str() && it.params["id"] == json!(id))
        })
    }
}

impl Malformed {
    fn new(id: Value, code: ErrorCode, message: String) -> Self {
        Self { id, code, message }
    }

    /// A [`Message`] cannot have the null id that this may need.
    pub(crate) fn reply(self, output: &mut dyn Write) -> io::Result<()> {
        let error = error(self.code, self.message);
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

pub(crate) fn error(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError {
        code: code as i32,
        message: message.into(),
        data: None,
    }
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut length: Option<u64> = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // What is left of a message with a wrong length may stand before the next one's header.
        match line.rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if line.is_empty() => break,
            None => {}
        }
    }
    let Some(length) = length else {
        let message = "the message has no valid `Content-Length` header".to_owned();
        return Ok(Some(Err(Malformed::new(
            Value::Null,
            ErrorCode::ParseError,
            message,
        ))));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(decode(&body)))
}

fn decode(body: &[u8]) -> Incoming {
    let json: Value = serde_json::from_slice(body).map_err(|error| {
        let message = format!("the message is not JSON: {error}");
        Malformed::new(Value::Null, ErrorCode::ParseError, message)
    })?;
    let message = match (json.get("id"), json.get("result").or(json.get("error"))) {
        (None, _) => Deserialize::deserialize(&json).map(Message::Notification),
        (Some(_), None) => Deserialize::deserialize(&json).map(Message::Request),
        (Some(_), Some(_)) => Deserialize::deserialize(&json).map(Message::Response),
    };
    message.map_err(|error| {
        let id = json.get("id").filter(|id| id.is_number() || id.is_string());
        let message = format!("the message is not JSON-RPC: {error}");
        Malformed::new(
            id.cloned().unwrap_or_default(),
            ErrorCode::InvalidRequest,
            message,
        )
    })
}

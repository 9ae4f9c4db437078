//! What a client asks, and the answer that it is owed.

use std::io::{BufReader, Read};
use std::iter;

use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) struct Request {
    pub(crate) seq: i64,
    pub(crate) command: String,
    pub(crate) arguments: Value,
}

/// The body of a response, which is null if it has none, or why the request has failed.
pub(crate) type Answer = Result<Value, Error>;

pub(crate) enum Error {
    /// The protocol has a word for this one, so that a client can try again.
    NotStopped,
    Other(String),
}

/// The requests up to the end of the input. An error says why a message is none.
pub(crate) fn read_all(input: impl Read) -> impl Iterator<Item = Result<Request, String>> {
    let mut input = BufReader::new(input);
    let frames = iter::from_fn(move || framing::read(&mut input).ok().flatten());
    frames.map(|frame| decode(&frame.map_err(|fault| fault.to_string())?))
}

/// Whatever has a number to answer to counts as a request, so that no client is left waiting.
fn decode(body: &[u8]) -> Result<Request, String> {
    let message: Value = serde_json::from_str(&framing::text(body))
        .map_err(|error| format!("the message is not JSON: {error}"))?;
    if message["type"] == "response" || message["type"] == "event" {
        return Err("the message is not a request".to_owned());
    }
    Ok(Request {
        seq: message["seq"].as_i64().ok_or("the message has no `seq`")?,
        command: message["command"].as_str().unwrap_or_default().to_owned(),
        arguments: match &message["arguments"] {
            Value::Object(arguments) => arguments.clone().into(),
            _ => json!({}),
        },
    })
}

impl Request {
    pub(crate) fn arguments<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        T::deserialize(&self.arguments)
            .map_err(|error| format!("wrong arguments for `{}`: {error}", self.command).into())
    }

    pub(crate) fn response(&self, answer: Answer) -> Value {
        let mut response = json!({
            "type": "response",
            "request_seq": self.seq,
            "command": self.command,
            "success": answer.is_ok(),
        });
        let body = answer.unwrap_or_else(|error| {
            let (id, message, text) = match &error {
                Error::NotStopped => (1, "notStopped", "the program is not stopped"),
                Error::Other(text) => (2, text.as_str(), text.as_str()),
            };
            response["message"] = message.into();
            json!({ "error": { "id": id, "format": text } })
        });
        // Helix does not take an empty body for none, and then loses track of a step.
        if !body.is_null() {
            response["body"] = body;
        }
        response
    }
}

impl From<String> for Error {
    fn from(text: String) -> Self {
        Self::Other(text)
    }
}

impl From<&str> for Error {
    fn from(text: &str) -> Self {
        Self::Other(text.to_owned())
    }
}

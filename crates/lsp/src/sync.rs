//! The notifications that carry text: `didOpen` and `didChange`.
//!
//! They have no reply, so an editor never learns that one was refused. They are therefore read as
//! leniently as is safe, and their texts are taken from the message's own bytes. If one still makes
//! no sense, its document is marked as lost until the editor sends the whole text again.

use lsp_types::Uri;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use serde_json::Value;

use crate::buffer::{Buffer, Range};
use crate::files::Open;
use crate::server::{Result, Server, decode, wrong_params};
use crate::transport::invalid_params;

#[derive(Deserialize)]
struct Message<P> {
    params: P,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About<T> {
    text_document: T,
}

#[derive(Deserialize)]
struct Identifier {
    uri: Uri,
    #[serde(default)]
    version: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Changes {
    content_changes: Vec<Text>,
}

/// All of a document, or what replaces a range of it.
#[derive(Deserialize)]
struct Text {
    range: Option<Range>,
    text: ByteBuf,
}

impl Server {
    pub(crate) fn open(&mut self, params: Value, body: &[u8]) -> Result<()> {
        let (uri, version) = identify(params)?;
        let opened = exact_params::<About<Text>>(body).inspect_err(|_| self.files.lose(&uri))?;
        let buffer = Buffer::new(self.client.encoding, &opened.text_document.text);
        self.files
            .open(&mut self.workspace, uri, Open { buffer, version });
        self.files.search(&mut self.workspace);
        Ok(())
    }

    pub(crate) fn change(&mut self, params: Value, body: &[u8]) -> Result<()> {
        let (uri, version) = identify(params).inspect_err(|_| self.files.lose_all())?;
        let changes = exact_params::<Changes>(body).inspect_err(|_| self.files.lose(&uri))?;

        // What comes before the last whole text does not matter.
        let mut changes = &changes.content_changes[..];
        if let Some(whole) = changes.iter().rposition(|it| it.range.is_none()) {
            let buffer = Buffer::new(self.client.encoding, &changes[whole].text);
            self.files
                .open(&mut self.workspace, uri.clone(), Open { buffer, version });
            changes = &changes[whole + 1..];
        }
        let Some(open) = self.files.open_mut(&uri) else {
            self.files.lose(&uri);
            return Err(invalid_params(format!(
                "`{uri}` was changed, but is not open"
            )));
        };
        open.version = version;
        for Text { range, text } in changes {
            if let Some(range) = range {
                open.buffer.replace(range, text);
            }
        }
        self.files.adopt(&mut self.workspace, &uri);
        Ok(())
    }
}

fn identify(params: Value) -> Result<(Uri, Option<i32>)> {
    let Identifier { uri, version } = decode::<About<_>>(params)?.text_document;
    Ok((uri, i32::deserialize(version).ok()))
}

/// `serde_json` reads any string into bytes, even one that is not Unicode.
fn exact_params<P: DeserializeOwned>(body: &[u8]) -> Result<P> {
    let message: Message<P> = serde_json::from_slice(body).map_err(wrong_params)?;
    Ok(message.params)
}

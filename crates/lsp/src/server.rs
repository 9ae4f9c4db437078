//! The life of a session: starting, keeping up with the editor's texts, and ending.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};

use ide::Workspace;
use lsp_server::{ErrorCode, Message, Response, ResponseError};
use lsp_types::LspNotificationMethod as Told;
use lsp_types::LspRequestMethod as Asked;
use lsp_types::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::capabilities::{self, Client};
use crate::files::{Files, path_of};
use crate::lines::Lines;
use crate::problems::Problems;
use crate::transport::{Inbox, error};
use crate::{Ending, Host, handlers};

pub(crate) type Result<T> = std::result::Result<T, ResponseError>;

pub(crate) struct Server {
    pub(crate) client: Client,
    pub(crate) files: Files,
    pub(crate) workspace: Workspace,
    problems: Problems,
    /// Messages for the client, other than replies.
    outbox: Vec<Message>,
}

enum State {
    Starting,
    Running(Box<Server>),
    ShutDown,
}

pub(crate) fn run(mut inbox: Inbox, mut output: &mut dyn Write, host: Host) -> io::Result<Ending> {
    let mut state = State::Starting;
    while let Some(incoming) = inbox.next() {
        match incoming {
            Err(malformed) => malformed.reply(output)?,
            Ok(Message::Response(_)) => {}
            Ok(Message::Notification(it)) if Told::from(&*it.method) == Told::Exit => break,
            Ok(Message::Notification(it)) => {
                if let State::Running(server) = &mut state {
                    server.logging_errors(|server| server.notice(&it.method, it.params));
                }
            }
            Ok(Message::Request(request)) => {
                if let State::Running(server) = &mut state {
                    server.catch_up(output)?;
                }
                let response_result = match inbox.is_cancelled(&request.id) {
                    true => Err(error(
                        ErrorCode::RequestCanceled,
                        "the request was cancelled",
                    )),
                    false => state.answer(&host, &request.method, request.params),
                };
                Message::from(Response {
                    id: request.id,
                    response_result,
                })
                .write(&mut output)?;
                continue;
            }
        }
        // Of a burst of keystrokes, only the last needs its diagnostics.
        if let State::Running(server) = &mut state
            && inbox.is_empty()
        {
            server.catch_up(output)?;
        }
    }
    Ok(match state {
        State::ShutDown => Ending::AfterShutdown,
        State::Starting | State::Running(_) => Ending::Abrupt,
    })
}

impl State {
    fn answer(&mut self, host: &Host, method: &str, params: Value) -> Result<Value> {
        match (&mut *self, Asked::from(method)) {
            (Self::Starting, Asked::Initialize) => {
                let server = Server::new(host.clone(), decode(params)?);
                let result = json!(capabilities::of_server(&server.client));
                *self = Self::Running(Box::new(server));
                Ok(result)
            }
            (Self::Starting, _) => Err(error(
                ErrorCode::ServerNotInitialized,
                "`initialize` must come first",
            )),
            (Self::Running(_), Asked::Initialize) => Err(error(
                ErrorCode::InvalidRequest,
                "`initialize` may come only once",
            )),
            (Self::Running(_), Asked::Shutdown) => {
                *self = Self::ShutDown;
                Ok(Value::Null)
            }
            (Self::Running(server), _) => surviving(|| handlers::answer(server, method, params)),
            (Self::ShutDown, _) => Err(error(
                ErrorCode::InvalidRequest,
                "only `exit` may follow `shutdown`",
            )),
        }
    }
}

impl Server {
    fn new(host: Host, params: InitializeParams) -> Self {
        let roots = capabilities::roots(&params);
        let client = Client::new(params.capabilities);
        Self {
            workspace: Workspace::new(host.library_folder.clone()),
            files: Files::new(host, client.encoding, roots),
            client,
            problems: Problems::default(),
            outbox: Vec::new(),
        }
    }

    fn notice(&mut self, method: &str, params: Value) -> Result<()> {
        let Self {
            files, workspace, ..
        } = self;
        match Told::from(method) {
            Told::Initialized if self.client.watches_files => {
                self.outbox.push(capabilities::watch_request().into())
            }
            Told::TextDocumentDidOpen => {
                let DidOpenTextDocumentParams { text_document: it } = decode(params)?;
                let lines = Lines::new(it.text.into(), self.client.encoding);
                files.set_buffer(workspace, it.uri, it.version, lines);
                files.search(workspace);
            }
            Told::TextDocumentDidChange => self.change(decode(params)?)?,
            Told::TextDocumentDidClose => {
                let DidCloseTextDocumentParams { text_document: it } = decode(params)?;
                files.close(workspace, &path_of(&it.uri));
            }
            Told::WorkspaceDidChangeWatchedFiles => files.search(workspace),
            Told::WorkspaceDidChangeWorkspaceFolders => {
                let DidChangeWorkspaceFoldersParams { event } = decode(params)?;
                files
                    .roots
                    .retain(|root| event.removed.iter().all(|it| path_of(&it.uri) != *root));
                files
                    .roots
                    .extend(event.added.iter().map(|it| path_of(&it.uri)));
                files.search(workspace);
            }
            _ => {}
        }
        Ok(())
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) -> Result<()> {
        use TextDocumentContentChangeEvent::*;
        let uri = params.text_document.text_document_identifier.uri;
        let path = path_of(&uri);
        let old = self.files.version(&path).and(self.files.lines(&path));
        let old = old.ok_or_else(|| {
            error(
                ErrorCode::InvalidParams,
                format!("`{uri}` was changed, but is not open"),
            )
        })?;
        let mut lines = Lines::new(old.text.clone(), self.client.encoding);
        for change in params.content_changes {
            let text = match change {
                TextDocumentContentChangeWholeDocument(whole) => whole.text,
                TextDocumentContentChangePartial(part) => {
                    let range = lines.text_range(part.range);
                    [
                        &lines.text[..range.start().into()],
                        &part.text,
                        &lines.text[range.end().into()..],
                    ]
                    .concat()
                }
            };
            lines = Lines::new(text.into(), self.client.encoding);
        }
        self.files.set_buffer(
            &mut self.workspace,
            uri,
            params.text_document.version,
            lines,
        );
        Ok(())
    }

    /// Reads what has changed on the disk, and sends the diagnostics that the client lacks.
    fn catch_up(&mut self, mut output: &mut dyn Write) -> io::Result<()> {
        self.logging_errors(|server| {
            server.files.refresh_all(&mut server.workspace);
            for params in server.problems.update(&server.files, &mut server.workspace) {
                server.tell::<PublishDiagnosticsNotification>(params);
            }
            Ok(())
        });
        self.outbox
            .drain(..)
            .try_for_each(|message| message.write(&mut output))
    }

    /// For work that has no reply to carry its error.
    fn logging_errors(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(ResponseError { message, .. }) = surviving(|| work(self)) {
            self.tell::<LogMessageNotification>(LogMessageParams::new(MessageType::Error, message));
        }
    }

    fn tell<N: Notification>(&mut self, params: N::Params) {
        self.outbox
            .push(lsp_server::Notification::new(N::METHOD.into(), params).into());
    }
}

pub(crate) fn decode<P: DeserializeOwned>(params: Value) -> Result<P> {
    serde_json::from_value(params).map_err(|cause| {
        error(
            ErrorCode::InvalidParams,
            format!("wrong parameters: {cause}"),
        )
    })
}

/// A bug should cost one answer and not the session. Salsa keeps nothing of a query that panicked.
fn surviving<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let bug = "a bug in Eldiro stopped this; the server's standard error has the details";
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(error(ErrorCode::InternalError, bug)))
}

//! The life of a session: starting, keeping up with the editor's texts, and ending.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use ide::Workspace;
use lsp_server::{ErrorCode, Message, Response, ResponseError};
use lsp_types::LspNotificationMethod as Told;
use lsp_types::LspRequestMethod as Asked;
use lsp_types::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::{self, Client};
use crate::files::{Files, name_of};
use crate::problems::Problems;
use crate::transport::{Inbox, Received, error, invalid_params};
use crate::{Ending, Host, Stage, capabilities, disk, handlers};

pub(crate) type Result<T> = std::result::Result<T, ResponseError>;

pub(crate) struct Server {
    pub(crate) client: Client,
    pub(crate) files: Files,
    pub(crate) workspace: Workspace,
    pub(crate) stages: Rc<[Stage]>,
    problems: Problems,
    /// Messages for the client, other than replies.
    outbox: Vec<Message>,
    requests_sent: i32,
}

enum State {
    Starting,
    Running(Box<Server>),
    ShutDown,
}

pub(crate) fn run(mut inbox: Inbox, mut output: &mut dyn Write, host: Host) -> io::Result<Ending> {
    let mut state = State::Starting;
    while let Some(incoming) = inbox.next() {
        match incoming.map(|Received { message, body }| (message, body)) {
            Err(malformed) => {
                if let State::Running(server) = &mut state
                    && malformed.may_be_change
                {
                    server.files.lose_all();
                }
                malformed.reply(output)?;
            }
            Ok((Message::Response(_), _)) => {}
            Ok((Message::Notification(it), body)) => match &mut state {
                _ if Told::from(&*it.method) == Told::Exit => break,
                State::Running(server) => {
                    server.logging_errors(|server| server.notice(&it.method, it.params, &body));
                }
                State::Starting | State::ShutDown => {}
            },
            Ok((Message::Request(request), _)) => {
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
                if let State::Running(server) = &mut state {
                    server.flush(output)?;
                }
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
                let server = Server::new(host.clone(), &params);
                let result = json!(capabilities::of_server(&server.client, &server.stages));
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
            (Self::Running(server), _) => surviving(|| handlers::answer(server, method, params))?,
            (Self::ShutDown, _) => Err(error(
                ErrorCode::InvalidRequest,
                "only `exit` may follow `shutdown`",
            )),
        }
    }
}

impl Server {
    fn new(mut host: Host, params: &Value) -> Self {
        let client = Client::new(&params["capabilities"]);
        host.library_folder = disk::real_path(&host.library_folder);
        let workspace = Workspace::new(host.library_folder.clone());
        #[cfg(test)]
        let workspace = workspace.with_probe(crate::tests::play_a_bug);
        Self {
            workspace,
            stages: host.stages.clone(),
            files: Files::new(host, client.encoding, client::roots(params)),
            client,
            problems: Problems::default(),
            outbox: Vec::new(),
            requests_sent: 0,
        }
    }

    fn notice(&mut self, method: &str, params: Value, body: &[u8]) -> Result<()> {
        let Self {
            files, workspace, ..
        } = self;
        match Told::from(method) {
            Told::Initialized if self.client.watches_files => {
                self.ask::<RegistrationRequest>(capabilities::watch_params());
            }
            Told::TextDocumentDidOpen => self.open(params, body)?,
            Told::TextDocumentDidChange => self.change(params, body)?,
            Told::TextDocumentDidClose => {
                let DidCloseTextDocumentParams { text_document: it } = decode(params)?;
                files.close(workspace, &it.uri);
            }
            Told::WorkspaceDidChangeWatchedFiles => {
                let DidChangeWatchedFilesParams { changes } = decode(params)?;
                files.read_again(
                    workspace,
                    &Vec::from_iter(changes.into_iter().map(|it| it.uri)),
                );
                files.search(workspace);
            }
            Told::WorkspaceDidChangeWorkspaceFolders => {
                let DidChangeWorkspaceFoldersParams { event } = decode(params)?;
                files
                    .roots
                    .retain(|root| event.removed.iter().all(|it| name_of(&it.uri) != *root));
                files
                    .roots
                    .extend(event.added.iter().map(|it| name_of(&it.uri)));
                files.search(workspace);
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads what has changed on the disk, and sends the diagnostics that the client lacks.
    fn catch_up(&mut self, output: &mut dyn Write) -> io::Result<()> {
        self.logging_errors(|server| {
            server.files.refresh_all(&mut server.workspace);
            Ok(())
        });
        self.logging_errors(|server| {
            let (client, files) = (&server.client, &server.files);
            for params in server.problems.update(client, files, &mut server.workspace) {
                server.tell::<PublishDiagnosticsNotification>(params);
            }
            Ok(())
        });
        self.flush(output)
    }

    fn flush(&mut self, mut output: &mut dyn Write) -> io::Result<()> {
        self.outbox
            .drain(..)
            .try_for_each(|message| message.write(&mut output))
    }

    /// For work that has no reply to carry its error.
    fn logging_errors(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(ResponseError { message, .. }) = surviving(|| work(self)).flatten() {
            self.tell::<LogMessageNotification>(LogMessageParams::new(MessageType::Error, message));
        }
    }

    fn tell<N: Notification>(&mut self, params: N::Params) {
        self.outbox
            .push(lsp_server::Notification::new(N::METHOD.into(), params).into());
    }

    /// The server has no use for the reply.
    pub(crate) fn ask<R: Request>(&mut self, params: R::Params) {
        let request = lsp_server::Request::new(self.requests_sent.into(), R::METHOD.into(), params);
        self.outbox.push(request.into());
        self.requests_sent += 1;
    }
}

pub(crate) fn decode<P: DeserializeOwned>(params: Value) -> Result<P> {
    serde_json::from_value(params).map_err(wrong_params)
}

pub(crate) fn wrong_params(cause: serde_json::Error) -> ResponseError {
    invalid_params(format!("wrong parameters: {cause}"))
}

/// A bug should cost one answer and not the session. A [`Workspace`] is sound after a panic.
pub(crate) fn surviving<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = format!(
            "internal error: {}\nthis is a bug in Eldiro, and not in your program",
            cancellation::panic_message(&*payload)
        );
        error(ErrorCode::InternalError, message)
    })
}

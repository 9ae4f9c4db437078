//! A service that answers each request with a script that it does not trust.
//!
//! The script is compiled once. Each request is a task of tokio's with a fresh instance, so it sees
//! nothing of another, and has its own fuel and memory. While it waits for the database it holds no
//! thread.

use std::fmt;
use std::time::Duration;

use eldiro::{Engine, Error, ErrorKind, Function, Permission, Program, Serde};
use serde::{Deserialize, Serialize};

const FUEL: u64 = 100_000;

#[derive(Serialize, Deserialize)]
struct Request {
    path: String,
    count: u32,
}

#[derive(Serialize, Deserialize)]
struct Response {
    status: u16,
    body: String,
}

#[derive(Debug)]
struct DatabaseDown;

#[derive(Clone)]
struct Service {
    program: Program,
    handle: Function<fn(Serde<Request>) -> Serde<Response>>,
}

impl fmt::Display for DatabaseDown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the database is down")
    }
}

impl std::error::Error for DatabaseDown {}

async fn stock(item: String) -> Result<Option<u32>, Error> {
    tokio::time::sleep(Duration::from_millis(10)).await;
    match item.as_str() {
        "tea" => Ok(Some(12)),
        "cake" => Err(Error::wrap(DatabaseDown)),
        _ => Ok(None),
    }
}

impl Service {
    fn new(text: &str) -> Result<Self, Error> {
        let mut engine = Engine::new();
        engine
            .register_async_fn("db::stock(item)", stock)
            .declare_variable::<String>("user")
            .set_fuel_limit(FUEL)
            .set_memory_limit(1 << 20)
            .set_compile_time_limit(Duration::from_secs(10))
            .set_compile_memory_limit(64 << 20)
            .deny(Permission::Clock)
            .deny(Permission::Sleep)
            .deny(Permission::Entropy);
        let program = engine.compile("handler.eld", text)?;
        if let [needed, ..] = program.permissions()[..] {
            return Err(Error::new(format!("a handler may not need {needed:?}")));
        }
        let handle = program.function("handle")?;
        Ok(Self { program, handle })
    }

    async fn answer(self, user: &str, request: Request) -> Response {
        let error = match self.run(user, request).await {
            Ok(response) => return response,
            Err(error) => error,
        };
        let (status, body) = match (error.kind(), error.downcast_ref::<DatabaseDown>()) {
            (_, Some(cause)) => (503, cause.to_string()),
            (ErrorKind::FuelLimit | ErrorKind::MemoryLimit, _) => {
                (429, "that is too much work".to_owned())
            }
            _ => (500, error.to_string()),
        };
        Response { status, body }
    }

    async fn run(&self, user: &str, request: Request) -> Result<Response, Error> {
        let mut script = self.program.instance().set("user", user).start()?;
        let Serde(response) = self.handle.call_async(&mut script, Serde(request)).await?;
        Ok(response)
    }
}

/// Serves some requests at once, and gives a line for each.
#[tokio::main]
async fn serve() -> Result<Vec<String>, Box<dyn std::error::Error>> {
    let service = Service::new(include_str!("handler.eld"))?;
    let requests = [
        ("first", "/order/tea", 3),
        ("second", "/order/tea", 20),
        ("third", "/order/cake", 1),
        ("fourth", "/order/soup", 1),
        ("fifth", "/primes", 100),
        ("sixth", "/primes", 1_000_000_000),
    ];
    let tasks = requests.map(|(user, path, count)| {
        let request = Request {
            path: path.to_owned(),
            count,
        };
        (
            path,
            count,
            tokio::spawn(service.clone().answer(user, request)),
        )
    });
    let mut lines = Vec::new();
    for (path, count, task) in tasks {
        let Response { status, body } = task.await?;
        lines.push(format!("{path} {count}: {status} {body}"));
    }
    Ok(lines)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", serve()?.join("\n"));
    Ok(())
}

#[test]
fn each_request_is_answered() {
    expect_test::expect![[r#"
        /order/tea 3: 200 order 1 of the first user
        /order/tea 20: 409 only 12 left
        /order/cake 1: 503 the database is down
        /order/soup 1: 404 no soup here
        /primes 100: 200 25 primes
        /primes 1000000000: 429 that is too much work"#]]
    .assert_eq(&serve().unwrap().join("\n"));
}

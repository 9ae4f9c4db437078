struct Request { path: String, count: Int }

struct Response { status: Int = 200, body: String }

# Each request starts from here, so this is never more than 1.
let mut orders = 0

fn handle(request: Request) -> Response {
    match request.path.split("/") {
        ["", "order", item] => order(item, request.count)
        ["", "primes"] => Response { body: f"{count_primes(request.count)} primes" }
        _ => Response { status: 404, body: "no such page" }
    }
}

fn order(item: String, count: Int) -> Response {
    orders += 1
    match db::stock(item) {
        Some(left) if left >= count => Response { body: f"order {orders} of the {user} user" }
        Some(left) => Response { status: 409, body: f"only {left} left" }
        None => Response { status: 404, body: f"no {item} here" }
    }
}

fn count_primes(below: Int) -> Int {
    (2..below).iter().filter(|n| (2..n).iter().all(|divisor| n % divisor != 0)).count()
}

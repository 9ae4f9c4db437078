# heavy
fn chain(n: Int) -> Int {
    if n == 0 { return 0 }
    let held = f"{n % 10}"
    chain(n - 1) + held.len()
}

print(chain(200000)) # out: 200000

let key = 1
struct Hidden {}
fn reveal() -> Int { key }

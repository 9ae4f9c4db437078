print("start")
# out: start
print(late())
let limit = [1].len()
fn late() -> Int { limit } # runtime-error
# err: limit

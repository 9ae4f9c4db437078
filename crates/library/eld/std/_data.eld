# What the modules that decode `Data` share. The runtime's `data/decoder.rs` has the whole story.

# A record that holds the value of a field's default, whatever its type.
pub struct _Default

# Runs a native that decodes. If it wants defaults that only code can make, it is run again with them.
pub fn _decode<T: Data>(
    attempt: fn(List<Int>, List<_Default>) -> Result<List<T>, String>,
) -> Result<List<T>, String> {
    let wanted: List<Int> = []
    let made: List<_Default> = []
    let values = attempt(wanted, made)?
    if wanted.is_empty() { return Ok(values) }
    for number in wanted { made.push(_default(values, number)) }
    attempt(wanted, made)
}

# The list only says which schema the default is numbered in.
fn _default<T: Data>(values: List<T>, number: Int) -> _Default

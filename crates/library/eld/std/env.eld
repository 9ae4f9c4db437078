## The arguments after the script's name on the command line.
pub fn args() -> List<String>

## The value of an environment variable, if it is set.
pub fn var(name: String) -> Option<String>

## Whether `eldiro test` is running the program, so that a script can skip its own work there.
pub fn is_testing() -> Bool

## The options among the arguments as a struct, and the other arguments. The `Err` has the usage.
pub fn options<T: Data>() -> Result<(T, List<String>), String> {
    let others: List<String> = []
    let values: List<T> = std::_data::_decode(|wanted, made| _options(others, wanted, made))?
    Ok((values[0], others))
}

fn _options<T: Data>(
    others: List<String>,
    wanted: List<Int>,
    made: List<std::_data::_Default>,
) -> Result<List<T>, String>

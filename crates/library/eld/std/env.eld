## The arguments after the script's name on the command line.
pub fn args() -> List<String>

## The value of an environment variable, if it is set.
pub fn var(name: String) -> Option<String>

## Whether `eldiro test` is running the program, so that a script can skip its own work there.
pub fn is_testing() -> Bool

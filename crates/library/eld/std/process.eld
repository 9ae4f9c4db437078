## Ends the program with an exit code from 0 to 255.
pub fn exit<T>(code: Int) -> T

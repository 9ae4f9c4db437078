## Seconds since the start of 1970, in UTC.
pub fn now() -> Float

## Seconds on a clock that never goes back. Only the difference of two readings has a meaning.
pub fn clock() -> Float

## Waits for a number of seconds, which may not be negative.
pub fn sleep(seconds: Float)

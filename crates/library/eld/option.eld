impl<T> Option<T> {
    ## Whether there is a value.
    fn is_some(self) -> Bool {
        match self {
            Some(_) => true
            None => false
        }
    }

    ## Whether this is `None`.
    fn is_none(self) -> Bool { !self.is_some() }

    ## The value. `None` is an error.
    fn unwrap(self) -> T { self.expect("called `unwrap` on `None`") }

    ## The value. `None` is an error with this message.
    fn expect(self, message: String) -> T {
        match self {
            Some(value) => value
            None => panic(message)
        }
    }

    ## The value, or else `default`.
    fn unwrap_or(self, default: T) -> T {
        match self {
            Some(value) => value
            None => default
        }
    }

    ## The value, or else what `make` returns.
    fn unwrap_or_else(self, make: fn() -> T) -> T {
        match self {
            Some(value) => value
            None => make()
        }
    }

    ## Applies `f` to the value, if there is one.
    fn map<U>(self, f: fn(T) -> U) -> Option<U> { Some(f(self?)) }

    ## What `f` returns for the value, if there is one.
    fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U> { f(self?) }

    ## Keeps the value only if it passes the test.
    fn filter(self, test: fn(T) -> Bool) -> Option<T> { if test(self?) { self } else { None } }

    ## This option if it has a value, or else `other`.
    fn or(self, other: Option<T>) -> Option<T> { if self.is_some() { self } else { other } }

    ## The value as `Ok`, or else `Err(error)`.
    fn ok_or<E>(self, error: E) -> Result<T, E> {
        match self {
            Some(value) => Ok(value)
            None => Err(error)
        }
    }
}

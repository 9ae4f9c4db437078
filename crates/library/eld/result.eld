impl<T, E> Result<T, E> {
    ## Whether this is `Ok`.
    fn is_ok(self) -> Bool {
        match self {
            Ok(_) => true
            Err(_) => false
        }
    }

    ## Whether this is `Err`.
    fn is_err(self) -> Bool { !self.is_ok() }

    ## The value. An `Err` is an error that shows it.
    fn unwrap(self) -> T {
        match self {
            Ok(value) => value
            Err(error) => panic(f"called `unwrap` on `Err({error:?})`")
        }
    }

    ## The value. An `Err` is an error that shows it after this message.
    fn expect(self, message: String) -> T {
        match self {
            Ok(value) => value
            Err(error) => panic(f"{message}: {error}")
        }
    }

    ## What is inside `Err`. An `Ok` is an error that shows it.
    fn unwrap_err(self) -> E {
        match self {
            Ok(value) => panic(f"called `unwrap_err` on `Ok({value:?})`")
            Err(error) => error
        }
    }

    ## The value, or else `default`.
    fn unwrap_or(self, default: T) -> T {
        match self {
            Ok(value) => value
            Err(_) => default
        }
    }

    ## The value, or else what `recover` returns for the error.
    fn unwrap_or_else(self, recover: fn(E) -> T) -> T {
        match self {
            Ok(value) => value
            Err(error) => recover(error)
        }
    }

    ## Applies `f` to the value, and leaves an `Err` alone.
    fn map<U>(self, f: fn(T) -> U) -> Result<U, E> { Ok(f(self?)) }

    ## Applies `f` to the error, and leaves an `Ok` alone.
    fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value)
            Err(error) => Err(f(error))
        }
    }

    ## What `f` returns for the value, unless this is an `Err`.
    fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E> { f(self?) }

    ## The value as `Some`, or `None` for an `Err`.
    fn ok(self) -> Option<T> {
        match self {
            Ok(value) => Some(value)
            Err(_) => None
        }
    }
}

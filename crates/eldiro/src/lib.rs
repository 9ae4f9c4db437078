//! Eldiro: a small, statically typed language with nothing hidden.

#![forbid(unsafe_code)]

//! JIT

//! The debug adapter: the debugger of `engine` behind the Debug Adapter Protocol.

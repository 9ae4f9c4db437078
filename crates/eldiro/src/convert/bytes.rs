//! Rows of bytes, which cross in one copy.

use mir::schema::Shape;

use super::{Converted, Readable, Value, Writable, Writer};
use crate::rust_type::RustType;

/// Passes bytes to or from a script as its `Bytes`. A bare `Vec<u8>` is a `List<Int>`, which takes
/// eight times the room.
///
/// ```
/// use eldiro::Bytes;
///
/// let mut engine = eldiro::Engine::new();
/// engine.register_fn("magic", || Bytes(b"PK".to_vec()));
/// let Bytes(bytes) = engine.eval("magic() + Bytes::filled(2, 0)")?;
/// assert_eq!(bytes, b"PK\0\0");
/// # Ok::<(), eldiro::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(pub Vec<u8>);

impl Writable for Bytes {
    fn rust_type() -> RustType {
        RustType::Bytes
    }

    fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        out.bytes(shape, &self.0)
    }
}

impl Readable for Bytes {
    fn rust_type() -> RustType {
        RustType::Bytes
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        Ok(Self(value.bytes()?.to_vec()))
    }
}

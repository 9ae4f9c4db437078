//! The result of a host function.

use mir::schema::Schema;
use runtime::{HostCall, Outcome};

use super::{Direct, Plain, Special};
use crate::arguments::copy_words;
use crate::convert::{Encode, FunctionShape, writer};
use crate::rust_type::RustType;
use crate::{Error, Suspend};

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the result of a host function",
    note = "it must be `eldiro::IntoScript`, or a `Result` of such a type and `eldiro::Error`",
    note = "a type of your own crosses inside `eldiro::Serde`, or if it implements `Opaque` or `IntoScript`"
)]
pub trait Return<Mode, Marker> {
    fn result_type() -> RustType;

    /// Sets the results of the call, by the schema of the function's type.
    fn give(self, host: &mut HostCall<'_>, schema: &Schema) -> Outcome<()>;
}

/// A value, or a `Result` whose error stops the script.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the result of a host function",
    note = "it must be `eldiro::IntoScript`, or a `Result` of such a type and `eldiro::Error`",
    note = "a type of your own crosses inside `eldiro::Serde`, or if it implements `Opaque` or `IntoScript`"
)]
pub trait Fallible<Marker> {
    type Value;

    fn into_result(self) -> Result<Self::Value, Error>;
}

impl<T: Encode> Fallible<Plain> for T {
    type Value = T;

    #[inline(always)]
    fn into_result(self) -> Result<T, Error> {
        Ok(self)
    }
}

impl<T: Encode> Fallible<Special> for Result<T, Error> {
    type Value = T;

    #[inline(always)]
    fn into_result(self) -> Self {
        self
    }
}

impl<T: Fallible<M, Value: Encode>, M> Return<Direct, (M,)> for T {
    fn result_type() -> RustType {
        T::Value::rust_type()
    }

    #[inline(always)]
    fn give(self, host: &mut HostCall<'_>, schema: &Schema) -> Outcome<()> {
        let value = (self.into_result()).map_err(|error| error.into_failure(host.runtime()))?;
        host.give(
            #[inline(always)]
            |allocator, scratch, results| {
                let shape = FunctionShape::new(schema, 0).result(T::Value::WIDTH);
                let take = |words: &[u64]| copy_words(results, words);
                Ok(value.encode_alone(&mut writer(allocator, schema, scratch), shape, take)?)
            },
        )
    }
}

impl<T: Encode> Return<Direct, Plain> for Suspend<T> {
    fn result_type() -> RustType {
        T::rust_type()
    }

    #[inline]
    fn give(self, host: &mut HostCall<'_>, schema: &Schema) -> Outcome<()> {
        match self.0 {
            Ok(value) => Return::<Direct, (Plain,)>::give(value, host, schema),
            Err(request) => Err(host.park(request)),
        }
    }
}

impl<T: Encode> Return<Direct, Special> for Result<Suspend<T>, Error> {
    fn result_type() -> RustType {
        T::rust_type()
    }

    #[inline]
    fn give(self, host: &mut HostCall<'_>, schema: &Schema) -> Outcome<()> {
        let suspend = self.map_err(|error| error.into_failure(host.runtime()))?;
        Return::<Direct, Plain>::give(suspend, host, schema)
    }
}

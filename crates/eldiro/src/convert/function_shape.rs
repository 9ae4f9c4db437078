//! The shapes of a function's parameters and result.
//!
//! Finding one takes half a dozen loads, each of which waits for the last. That would be a third of the
//! cost of a call, so it is done only for a type whose conversion reads the shape.

use mir::schema::{Kind, Schema, Shape};

static UNREAD: Shape = Shape {
    name: String::new(),
    width: 0,
    kind: Kind::Sealed,
};

/// A function type in a schema. Each method takes the `WIDTH` of the Rust type that was fitted there.
#[derive(Clone, Copy)]
pub(crate) struct FunctionShape<'a> {
    schema: &'a Schema,
    index: usize,
    params_taken: usize,
}

impl<'a> FunctionShape<'a> {
    #[inline(always)]
    pub(crate) fn new(schema: &'a Schema, index: usize) -> Self {
        Self {
            schema,
            index,
            params_taken: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn next_param(&mut self, width: Option<usize>) -> &'a Shape {
        self.params_taken += 1;
        match width {
            Some(_) => &UNREAD,
            None => &self.schema.shapes[self.parts().0[self.params_taken - 1]],
        }
    }

    #[inline(always)]
    pub(crate) fn result(self, width: Option<usize>) -> &'a Shape {
        match width {
            Some(_) => &UNREAD,
            None => &self.schema.shapes[self.parts().1],
        }
    }

    pub(crate) fn params_width(self) -> usize {
        let params = self.parts().0.iter();
        params.map(|&it| self.schema.shapes[it].width).sum()
    }

    #[inline]
    fn parts(self) -> (&'a [usize], usize) {
        let parts = match &self.schema.shapes[self.index].kind {
            Kind::Function { params, result, .. } => Some((&params[..], *result)),
            _ => None,
        };
        parts.expect("the type was fitted to a Rust function")
    }
}

//! The functions that the library declares without a body.

use crate::call::native;
use crate::{Cx, NativeFn, Outcome};

pub(crate) fn find(name: &str) -> Option<NativeFn> {
    Some(match name {
        "String::trim" => native!(trim),
        _ => return None,
    })
}

fn trim<'a>(_: &mut Cx<'a>, text: &'a str) -> Outcome<&'a str> {
    Ok(text.trim())
}

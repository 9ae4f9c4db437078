//! Finding what a place wants when its `Deserialize` asks for "any value".
//!
//! It is given one value of each kind. If it refuses all but `1` and `0.5` as the wrong type, it is a
//! float. Its errors also quote the words of its visitor, which for a derived one name the type.

use super::place::{Place, Sample, Step};
use super::reply::{Kind, Reply, Request, is_buffer};
use crate::serde_bridge::format::{Obstacle, Scalar};
use crate::serde_bridge::type_name::TypeName;

/// No variant has this name.
const NONSENSE: &str = "\0";

/// What the place wants. In serde's buffer no Rust type is known, and so the request has no `part`.
pub(super) fn request_at(place: &Place) -> Option<Request> {
    let Reply::Asked(mut request) = place.reply_to(Sample::Hole) else {
        return None;
    };
    if request.kind == Kind::Any {
        request.part = request.part.filter(|&part| !is_buffer(part));
        request.made = "";
        (request.kind, request.expected) = probe(place, request.part.is_none());
    }
    // Serde reads adjacent content as the enum itself, which says nothing of the content's type.
    if let Some(Step::Content(_)) = place.last_step() {
        request.part = request.part.and(Some(""));
    }
    Some(request)
}

/// The variants of an enum whose tag is internal or adjacent. Both may be the first of a sequence.
pub(super) fn variants_of_tag(place: &Place) -> Result<&'static [&'static str], Obstacle> {
    match place.reply_to(Sample::Seq(vec![Sample::text(NONSENSE)])) {
        Reply::UnknownVariant(variants) => Ok(variants),
        _ => Err(Obstacle::TakesAnyVariant),
    }
}

fn probe(place: &Place, is_buffered: bool) -> (Kind, String) {
    let takes = |sample| !place.reply_to(sample).is_refusal();
    let replies = [
        Sample::Bool,
        Sample::Float(0.5),
        Sample::Int(1),
        Sample::text(NONSENSE),
        Sample::Seq(Vec::new()),
        Sample::Map(Vec::new()),
    ]
    .map(|sample| place.reply_to(sample));
    let refusal = replies.iter().find_map(|reply| match reply {
        Reply::WrongType { expected } => Some(expected.clone()),
        _ => None,
    });
    let Some(expected) = refusal else {
        // An untagged enum hides the errors of its variants behind one of its own.
        let is_option = takes(Sample::None) && !takes(Sample::Some(Box::new(Sample::None)));
        let message = replies.into_iter().find_map(|reply| match reply {
            Reply::Invalid(message) => Some(message),
            _ => None,
        });
        let kind = if is_buffered && is_option {
            Kind::Option
        } else {
            Kind::Any
        };
        return (kind, message.unwrap_or_default());
    };
    let [.., text, seq, _] = &replies;
    let fits = (replies.each_ref()).map(|reply| !matches!(reply, Reply::WrongType { .. }));
    let kind = match fits {
        _ if expected.starts_with("unit variant") => Kind::Unit,
        _ if is_buffered && takes(Sample::None) => Kind::Option,
        // In a buffer, a variant that holds nothing cannot be told from one that holds `()`.
        [false, false, false, false, _, _] if takes(Sample::Unit) => {
            return (Kind::Unit, "unit variant".to_owned());
        }
        [true, false, false, false, false, false] => Kind::Scalar(Scalar::Bool),
        [false, true, _, false, false, false] => Kind::Scalar(Scalar::Float),
        [false, false, true, false, false, false] => Kind::Scalar(Scalar::Int),
        [false, false, false, true, false, false] => Kind::Scalar(match expected.as_str() {
            "a character" => Scalar::Char,
            _ => Scalar::String,
        }),
        [false, false, false, true, true, false] if is_buffered => Kind::Scalar(Scalar::Bytes),
        [false, false, false, true, false, true] if let Reply::UnknownVariant(variants) = text => {
            let name = None;
            Kind::Enum { name, variants }
        }
        [false, false, false, false, true, false] => match seq {
            Reply::TooShort { expected } => last_number(expected).map_or(Kind::Any, Kind::Tuple),
            _ => Kind::Seq,
        },
        [false, false, false, false, false, true] => Kind::Map,
        [false, false, false, false, true, true] => {
            let (name, fields) = (None, None);
            Kind::Struct { name, fields }
        }
        _ => Kind::Any,
    };
    (kind, expected)
}

/// The 2 of "a tuple of size 2", or of "tuple struct Point with 2 elements".
fn last_number(text: &str) -> Option<usize> {
    text.rsplit(' ').find_map(|word| word.parse().ok())
}

impl Request {
    /// What tells the struct or enum that is asked for from every other, and serde's name for it.
    pub(super) fn key_and_name(&self) -> Option<(String, Option<String>)> {
        let named = |key: &str, name: &str| Some((key.to_owned(), Some(name.to_owned())));
        match self.kind {
            Kind::Struct {
                name: Some(name), ..
            }
            | Kind::Enum {
                name: Some(name), ..
            } => {
                return named(self.made, name);
            }
            Kind::Enum { variants, .. } => return Some((variants.join(" | "), None)),
            _ => {}
        }
        // In a buffer, what takes anything at all shows no name. It is nearly always serde_json's.
        if self.part.is_none() && self.expected.is_empty() {
            return named("Value", "Value");
        }
        let quoted = ["struct ", "tagged enum "]
            .into_iter()
            .find_map(|words| Some(self.expected.split_once(words)?.1));
        let types = [self.made, self.part.unwrap_or_default()];
        let mut types = types
            .into_iter()
            .map(|it| TypeName::parse(it).without_option());
        match quoted {
            Some(name) => {
                let own = types.find(|it| it.ident() == name);
                named(own.map_or(name, |it| it.whole), name)
            }
            // The wrapper that serde makes for `deserialize_with` has a name that starts with `_`.
            None => types
                .find(|it| it.ident().starts_with(char::is_alphabetic))
                .and_then(|it| named(it.whole, it.ident())),
        }
    }
}

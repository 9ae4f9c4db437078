//! F-strings.
//!
//! Each `{…}` becomes a string, and one native call joins them all, so no partial result is made:
//!
//! ```text
//! f"n is {n}"        %1 = native Int::_text(n%0)
//!                    %2 = native concat("n is ", %1)
//! ```

use hir::{Align, ExprIdx, FormatPart, FormatSpec, FormatStyle};
use mir::Operand;
use types::Ty;

use super::BodyBuilder;
use crate::value::variant;

impl BodyBuilder<'_, '_, '_> {
    pub(super) fn format(&mut self, parts: &[FormatPart]) -> Operand {
        let piece = |part: &FormatPart| match part {
            FormatPart::Text(text) => self.out.ctx.string(text),
            FormatPart::Value { expr, spec } => {
                self.at(*expr, |this| this.interpolate(*expr, spec))
            }
        };
        let pieces: Vec<Operand> = parts.iter().map(piece).collect();
        self.out.concat(&pieces)
    }

    /// The text of one `{expr:spec}`.
    fn interpolate(&mut self, expr: ExprIdx, spec: &FormatSpec) -> Operand {
        let (ty, value) = (self.source.type_of(expr), self.expr(expr));
        let only_style = FormatSpec {
            style: spec.style,
            ..FormatSpec::default()
        };
        let is_plain =
            *spec == only_style && matches!(spec.style, FormatStyle::Display | FormatStyle::Debug);
        if !is_plain && matches!(ty, Ty::Int | Ty::Float) {
            return self.apply(spec, &ty, value[0]);
        }
        let text = match spec.style {
            FormatStyle::Debug => self.out.quoted_text(&ty, &value),
            _ => self.out.text(&ty, &value),
        };
        if is_plain {
            return text;
        }
        self.apply(spec, &Ty::String, text)
    }

    /// Formats a number or a string as a spec asks.
    fn apply(&mut self, spec: &FormatSpec, ty: &Ty, value: Operand) -> Operand {
        let align = match spec.align {
            Some(Align::Left) => '<',
            Some(Align::Center) => '^',
            Some(Align::Right) => '>',
            None => ' ',
        };
        let style = match spec.style {
            FormatStyle::Display | FormatStyle::Debug => ' ',
            FormatStyle::LowerHex => 'x',
            FormatStyle::UpperHex => 'X',
            FormatStyle::Octal => 'o',
            FormatStyle::Binary => 'b',
            FormatStyle::LowerExp => 'e',
            FormatStyle::UpperExp => 'E',
        };
        let letter = |letter: char| Operand::Int(letter as i64);
        let mut args = vec![value, letter(spec.fill.unwrap_or(' ')), letter(align)];
        args.extend([spec.plus, spec.alternate, spec.zero].map(|flag| Operand::Int(flag.into())));
        let width = spec.width.map(|width| self.expr(width)[0]);
        args.push(width.unwrap_or(Operand::Int(0)));

        let option = self.out.ctx.db.lang().option_of(Ty::Int);
        args.extend(match spec.precision.map(|precision| self.expr(precision)) {
            Some(precision) => self.out.construct(&option, variant::SOME, &[precision]),
            None => self.out.construct(&option, variant::NONE, &[]),
        });
        args.push(letter(style));
        self.out.call_library(ty, "_format", &args)[0]
    }
}

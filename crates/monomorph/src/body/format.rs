//! F-strings.

use hir::{Align, ExprIdx, FormatPart, FormatSpec, FormatStyle};
use mir::Operand;
use types::Ty;

use super::BodyBuilder;
use crate::value::variant;

impl BodyBuilder<'_, '_, '_> {
    pub(super) fn format(&mut self, parts: &[FormatPart]) -> Operand {
        let piece = |part: &FormatPart| match part {
            FormatPart::Text(text) => self.out.ctx.string(text),
            FormatPart::Value { expr, spec } => self.at(*expr, |this| this.hole(*expr, spec)),
        };
        let pieces: Vec<Operand> = parts.iter().map(piece).collect();
        self.out.concat(&pieces)
    }

    fn hole(&mut self, expr: ExprIdx, spec: &FormatSpec) -> Operand {
        let (ty, value) = (self.source.type_of(expr), self.expr(expr));
        let is_plain = FormatSpec {
            style: FormatStyle::Display,
            ..*spec
        } == FormatSpec::default();
        let text = match spec.style {
            FormatStyle::Display | FormatStyle::Debug if is_plain => None,
            _ if matches!(ty, Ty::Int | Ty::Float) => return self.apply(spec, &ty, value[0]),
            _ => Some(spec),
        };
        let unpadded = match spec.style {
            FormatStyle::Debug => self.out.quoted_text(&ty, &value),
            _ => self.out.text(&ty, &value),
        };
        text.map_or(unpadded, |spec| self.apply(spec, &Ty::String, unpadded))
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
        args.push(
            spec.width
                .map_or(Operand::Int(0), |width| self.expr(width)[0]),
        );

        let option = self.out.ctx.db.lang().option_of(Ty::Int);
        args.extend(match spec.precision.map(|precision| self.expr(precision)) {
            Some(precision) => self.out.construct(&option, variant::SOME, &[precision]),
            None => self.out.construct(&option, variant::NONE, &[]),
        });
        args.push(letter(style));
        self.out.call_library(ty, "_format", &args)[0]
    }
}

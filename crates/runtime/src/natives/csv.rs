//! `std::csv`: tables as spreadsheets and people save them.
//!
//! Reading has three steps. `rows` splits bytes into cells, `header` finds the row that names the
//! columns and with it the separator, and [`Table`] makes a struct of each row below that:
//!
//! ```text
//! Sales for May         no field is named here, so it is skipped
//! Price;Item Name       split at `;` it names both: `item_name` is column 1, and `price` column 0
//! 2.5;tea               Sale { item_name: "tea", price: 2.5 }
//! ```

mod encode;
mod guess;
mod header;
mod rows;
mod stream;

use mir::schema::{Field, Kind, Shape};

pub(super) use self::encode::encode;
pub(super) use self::guess::parse;
use self::header::{Header, Search};
use self::rows::Input;
pub(super) use self::stream::{open, read};
use crate::data::{Converted, Decoder, Fault, quoted, row_of};
use crate::{Cx, Failure, List, Outcome};

/// What is known of a table once its header has been found.
struct Table {
    header: Header,
    decimal: char,
}

pub(super) fn decode<'a>(
    cx: &mut Cx<'a>,
    text: &str,
    decimal: char,
    wanted: List<'a>,
    made: List<'a>,
) -> Outcome<Result<List<'a>, String>> {
    check_decimal(decimal)?;
    let (mut input, mut search) = (Input::of_text(text), Search::new(cx.schema()));
    let header = search.advance(cx, &mut input)?;
    let mut table = match header.unwrap_or_else(|| Err(search.failure())) {
        Ok(header) => Table { header, decimal },
        Err(message) => return Ok(Err(message)),
    };
    let rows = Decoder::run(cx, text.len(), [wanted, made], |decoder, list| {
        decoder.out.begin(list)?;
        while table.add_row(decoder, list, &mut input)? {}
        Ok(())
    })?;
    Ok(rows.map_err(|fault| fault.to_string()))
}

fn check_decimal(decimal: char) -> Outcome<()> {
    match decimal {
        '.' | ',' => Ok(()),
        _ => Err(Failure::message(format!(
            "`decimal` must be '.' or ',', but it is {decimal:?}"
        ))),
    }
}

impl Table {
    /// Adds the next row to the list that is being written, and returns whether there was one. A
    /// row that does not fit is passed over too.
    fn add_row(
        &mut self,
        decoder: &mut Decoder<'_>,
        list: &Shape,
        input: &mut Input<'_>,
    ) -> Converted<bool> {
        let Header {
            splitter,
            width,
            columns,
        } = &mut self.header;
        let Some(row) = splitter.next_filled(decoder.heap(), input)? else {
            return Ok(false);
        };
        row.check(*width).map_err(Fault::new)?;
        let (shape, fields) = row_of(decoder.out.schema);
        for (field, column) in fields.iter().zip(&*columns) {
            let cell = column.as_ref().and_then(|it| row.cell(it.index));
            let written = write_cell(decoder, field, cell, self.decimal);
            written.map_err(|fault| match column {
                Some(column) if fault.failure().is_none() => Fault::new(format!(
                    "line {}, column {}: {fault}",
                    row.line, column.quoted_name
                )),
                _ => fault,
            })?;
        }
        decoder.out.assemble(shape, 0)?;
        decoder.add(list, 1).map(|()| true)
    }
}

#[inline]
fn write_cell(
    decoder: &mut Decoder<'_>,
    field: &Field,
    cell: Option<&[u8]>,
    decimal: char,
) -> Converted<()> {
    let shape = decoder.out.shape(field.shape);
    let single = decoder.out.schema.without_option(shape);
    let text = cell.map(str::from_utf8).transpose().map_err(|error| {
        let byte = cell.unwrap_or_default()[error.valid_up_to()];
        Fault::new(format!("it is not UTF-8 (byte {byte:#04x})"))
    })?;
    // Spaces are part of a text, and padding around anything else.
    let text = text.map(|text| match single.kind {
        Kind::String => text,
        Kind::Char if text.chars().nth(1).is_none() => text,
        _ => text.trim(),
    });
    let Some(text) = text.filter(|it| !it.is_empty() || shape.kind == Kind::String) else {
        let found = if cell.is_some() {
            "an empty cell"
        } else {
            "the end of the row"
        };
        return match decoder.omitted(field)? {
            true => Ok(()),
            false => Err(Fault::expected(shape, found)),
        };
    };
    decoder.parse(shape, text, decimal).map_err(|fault| {
        let other = if decimal == '.' { ',' } else { '.' };
        if !matches!(single.kind, Kind::Int | Kind::Float) || !text.contains(other) {
            return fault;
        }
        let advice = match single.kind == Kind::Float && !text.contains(decimal) {
            true => format!("if {other:?} is the decimal mark, pass `decimal: {other:?}`"),
            false => {
                format!("`decimal` is {decimal:?}, and digits in groups must be read as a `String`")
            }
        };
        Fault::expected(single, format_args!("{}; {advice}", quoted(text)))
    })
}

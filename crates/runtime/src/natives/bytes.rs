//! What `Bytes` does beyond what every [list](super::list) can: text, order and numbers.

use super::decode;
use super::string::Builder;
use crate::piecewise::{self, PIECE_BYTES};
use crate::{Cx, List, Outcome, Str};

pub(super) fn from_text<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<List<'a>> {
    let layout = cx.result_layout();
    cx.new_bytes(layout, text.as_bytes())
}

pub(super) fn to_text<'a>(cx: &mut Cx<'a>, bytes: &[u8]) -> Outcome<Result<Str<'a>, String>> {
    Ok(decode(cx, bytes)?.map_err(|at| {
        let byte = bytes[at];
        format!("the bytes are not UTF-8 (byte {byte:#04x} at offset {at})")
    }))
}

pub(super) fn to_text_lossy<'a>(cx: &mut Cx<'a>, bytes: &[u8]) -> Outcome<Str<'a>> {
    super::lines::decode_lossy(cx, bytes)
}

pub(super) fn to_hex<'a>(cx: &mut Cx<'a>, bytes: List<'a>) -> Outcome<Str<'a>> {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let mut text = Builder::default();
    for piece in bytes.bytes(cx).chunks(PIECE_BYTES) {
        let nibbles = piece.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
        text.push(cx, &nibbles.map(digit).collect::<String>())?;
    }
    text.finish(cx)
}

pub(super) fn compare(cx: &mut Cx<'_>, a: List<'_>, b: List<'_>) -> Outcome<i64> {
    Ok(piecewise::compare(&cx.flag, a.bytes(cx), b.bytes(cx))? as i64)
}

/// Stores the low `size` bytes of a number in one step. They either replace others, or follow the last.
pub(super) fn write(
    cx: &mut Cx<'_>,
    bytes: List<'_>,
    offset: i64,
    bits: i64,
    size: i64,
    is_big_endian: bool,
) -> Outcome<()> {
    let (offset, number) = (offset as usize, &mut bits.to_le_bytes()[..size as usize]);
    if is_big_endian {
        number.reverse();
    }
    if offset == bytes.len() {
        return bytes.extend_from_bytes(cx, number);
    }
    bytes.bytes_mut(cx)[offset..][..number.len()].copy_from_slice(number);
    Ok(())
}

pub(super) fn float_from_bits(_: &mut Cx<'_>, bits: i64, size: i64) -> Outcome<f64> {
    Ok(match size {
        4 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    })
}

/// The sign of a NaN depends on the processor and on the optimiser, so every NaN is written alike.
pub(super) fn float_to_bits(_: &mut Cx<'_>, x: f64, size: i64) -> Outcome<i64> {
    Ok(match size {
        4 if x.is_nan() => 0x7fc0_0000,
        4 => (x as f32).to_bits().into(),
        _ if x.is_nan() => 0x7ff8_0000_0000_0000,
        _ => x.to_bits() as i64,
    })
}

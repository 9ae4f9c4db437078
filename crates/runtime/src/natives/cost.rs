//! What the native functions cost in a program that is [metered](mir::fuel).
//!
//! A unit is about the time of one statement on the VM. A cost follows from the sizes of values
//! alone, and never from a cache or from the state of the heap, which may differ from run to run.
//!
//! `text.split(",")` pays for `text` before it starts, and fails if it cannot. It pays for its
//! result once that is made. By then it may have changed an argument, so it is too late to fail: the
//! tank is left empty, and the run stops at its next payment. Work that the sizes do not tell, such as
//! that of a deep `==` or of a regex, is paid for where it is done, with [`Cx::use_fuel`].

use mir::{Native, Scalar};

use super::bind;
use crate::shape::Kind;
use crate::{Arg, Cx, Heap, List, Map, Obj, Outcome, Str};

/// So many bytes are copied, compared or searched for one unit.
pub(crate) const BYTES_PER_UNIT: usize = 16;
/// A byte that is decoded or converted.
pub(super) const UNITS_PER_PARSED_BYTE: usize = 4;
/// An element of a result that may be a new object, or an entry of a map.
const UNITS_PER_OBJECT: usize = 8;

/// Takes so many units from the tank.
pub(super) fn use_fuel(cx: &mut Cx<'_>, units: i64) -> Outcome<()> {
    cx.metering(|cx| cx.use_fuel(units as usize))
}

/// Pays for a copy of a string or a collection that goes to the host. The word may be null.
pub(super) fn pay_for_copy(cx: &mut Cx<'_>, word: u64) -> Outcome<()> {
    // SAFETY: generated code passes a reference.
    let units = unsafe { Size::of(cx, word) }.cost_of_making();
    cx.metering(|cx| cx.use_fuel(units))
}

/// Calls the native whose number is the first argument, and pays for its work.
///
/// # Safety
///
/// The other words must be the arguments of that native.
pub(super) unsafe fn call_metered(cx: &mut Cx<'_>) -> Outcome<()> {
    // SAFETY: generated code passes the number first.
    let (native, ..) = Native::TABLE[unsafe { i64::take(cx) } as usize];
    let (args, scalars) = (cx.args, &cx.native.params[1..]);
    cx.metering(|cx| {
        // SAFETY: passed on from the caller. A native that succeeds has set its results.
        unsafe {
            cx.use_fuel(cost_before(cx, native, scalars, args))?;
            bind(native)(cx)?;
            cx.flag.use_fuel_or_all(cost_after(cx, native, args));
        }
        Ok(())
    })
}

/// # Safety
///
/// The words must be the arguments of the native.
unsafe fn cost_before(heap: &Heap, native: Native, scalars: &[Scalar], args: &[u64]) -> usize {
    use Native::*;
    // SAFETY: each arm asks only about the arguments that are references.
    let size = |at: usize| unsafe { Size::of(heap, args[at]) };
    // SAFETY: likewise, and only of lists whose references are all strings.
    let text_bytes = |at: usize| unsafe { text_bytes(heap, List::from_word(heap, args[at])) };
    let references = (0..args.len()).filter(|&at| scalars[at] == Scalar::Ref);
    let all_bytes = || references.clone().map(|at| size(at).bytes).sum::<usize>();
    let number = |at: usize| (args[at] as i64).max(0) as usize;
    let bytes = match native {
        // These look at only a part of what they are given.
        Equal | MapFind | MapClaim | Concat | StringSlice | StringFind | StringRfind
        | ListSlice | ListSublist => 0,
        StringEq | StringCompare | StringStartsWith | StringEndsWith | BytesCompare => {
            size(0).bytes.min(size(1).bytes)
        }
        ListExtend | ListAssign => size(1).bytes,
        ListRemoveAt => size(0).bytes - number(1) * size(0).stride,
        ListWithCapacity => number(0).saturating_mul(size_of::<u64>()),
        ListRepeatFirst => number(1).saturating_mul(size(0).stride),
        ListJoin => {
            let per_piece = size(1).bytes + BYTES_PER_UNIT;
            text_bytes(0).saturating_add(size(0).len.saturating_mul(per_piece))
        }
        ListPlainSort | ListPlainOrder => {
            let Size { len, bytes, .. } = size(0);
            let pass = (len * BYTES_PER_UNIT + bytes).saturating_add(text_bytes(0));
            pass.saturating_mul(len.max(1).ilog2() as usize + 1)
        }
        DescribeUnequal => {
            let bytes = all_bytes().saturating_add(text_bytes(0).saturating_add(text_bytes(1)));
            return bytes.saturating_mul(UNITS_PER_PARSED_BYTE);
        }
        StringChars
        | StringBytes
        | StringTrim
        | StringTrimStart
        | StringTrimEnd
        | StringTrimMatches
        | StringContains
        | StringCount
        | StringLines
        | StringSplit
        | StringSplitWhitespace
        | StringReplace
        | StringParseInt
        | StringParseFloat
        | PathParent
        | PathName
        | PathStem
        | PathExtension
        | BytesToTextLossy => return all_bytes() / 2,
        StringQuoted | StringToUpper | StringToLower | BytesToHex | JsonDecode | CsvDecode
        | CsvParse | DateParse | DateFormat | DateTimeParse | DateTimeFormat => {
            return all_bytes() * UNITS_PER_PARSED_BYTE;
        }
        _ => all_bytes(),
    };
    bytes / BYTES_PER_UNIT
}

/// # Safety
///
/// The words must be the arguments of the native, which has just set its results.
unsafe fn cost_after(cx: &Cx<'_>, native: Native, args: &[u64]) -> usize {
    // SAFETY: each arm asks only about the words that are strings.
    let text = |word: u64| unsafe { Str::from_word(word) }.as_str();
    let found = || (cx.results[0] != 0).then(|| cx.results[1] as usize);
    match native {
        // An addition that fits after its first string leaves that where it is.
        Native::Concat if text(cx.results[0]).as_ptr() == text(args[0]).as_ptr() => {
            (text(cx.results[0]).len() - text(args[0]).len()) / BYTES_PER_UNIT
        }
        Native::StringFind => {
            let end = found().unwrap_or(text(args[0]).len());
            (end.saturating_sub(args[2] as usize) + text(args[1]).len()) / 2
        }
        Native::StringRfind => {
            (text(args[0]).len() - found().unwrap_or(0) + text(args[1]).len()) / 2
        }
        Native::JsonEncode | Native::CsvEncode => text(cx.results[0]).len() * UNITS_PER_PARSED_BYTE,
        _ => {
            let results = cx.native.results.iter().zip(&*cx.results);
            let references = results.filter(|(scalar, _)| **scalar == Scalar::Ref);
            // SAFETY: passed on from the caller.
            let sizes = references.map(|(_, &word)| unsafe { Size::of(cx, word) });
            sizes.map(Size::cost_of_making).sum()
        }
    }
}

impl Heap {
    /// Pays for one step of a [deep walk](crate::deep) through an object, or through two side by
    /// side. A step takes all of a string or of a list of numbers, and so many rows of anything else.
    ///
    /// # Safety
    ///
    /// The words must be live.
    #[inline]
    pub(crate) unsafe fn pay_for_step<const N: usize>(
        &self,
        objects: [u64; N],
        max_rows: usize,
    ) -> Outcome<()> {
        if self.flag.fuel().is_none() {
            return Ok(());
        }
        let cost = |word: u64| {
            // SAFETY: passed on from the caller.
            let (size, object) = unsafe { (Size::of(self, word), Obj::from_word(word)) };
            let shape = self.shape(object.layout());
            let is_plain =
                shape.kind != Kind::Map && shape.scalars.iter().all(|&it| it == Scalar::Int);
            match shape.kind {
                Kind::Record => shape.scalars.len(),
                _ if is_plain => size.bytes / BYTES_PER_UNIT,
                _ => size.len.min(max_rows) * 2 * shape.scalars.len(),
            }
        };
        let least = objects.map(cost).into_iter().min().unwrap_or(0);
        self.flag.use_fuel(UNITS_PER_OBJECT + least)
    }
}

/// The keys that one look-up has passed which have its hash, and yet are other keys.
///
/// Which keys collide by chance is a secret that differs from run to run, so the first few are free.
/// There are more only if the program has changed keys that were in the map, and for those it pays.
#[derive(Default)]
pub(crate) struct Collisions(usize);

impl Collisions {
    const FREE: usize = 3;

    /// Notes one more, given the fuel that there was before it was compared.
    #[cold]
    pub(crate) fn add(&mut self, heap: &Heap, fuel_before: Option<u64>) {
        self.0 += 1;
        match self.0 <= Self::FREE {
            true => heap.flag.set_fuel(fuel_before),
            false => heap.flag.use_fuel_or_all(UNITS_PER_OBJECT),
        }
    }
}

/// A string or a collection, without the objects that it refers to. Anything else is empty.
#[derive(Clone, Copy, Default)]
struct Size {
    len: usize,
    /// The bytes in an element.
    stride: usize,
    bytes: usize,
    /// How many of the elements take more to make than their bytes do to copy.
    objects: usize,
}

impl Size {
    /// # Safety
    ///
    /// The word must be null or live.
    unsafe fn of(heap: &Heap, word: u64) -> Self {
        if word == 0 {
            return Self::default();
        }
        // SAFETY: the word is live, and its shape says what it is.
        let (len, stride, has_objects) = unsafe {
            let shape = heap.shape(Obj::from_word(word).layout());
            let has_refs = !shape.refs.is_empty();
            match shape.kind {
                Kind::String => (Str::from_word(word).len(), 1, false),
                Kind::List => (List::from_word(heap, word).len(), shape.stride, has_refs),
                Kind::Map => (Map::from_word(heap, word).len(), shape.stride, true),
                _ => return Self::default(),
            }
        };
        Self {
            len,
            stride,
            bytes: len * stride,
            objects: if has_objects { len } else { 0 },
        }
    }

    fn cost_of_making(self) -> usize {
        self.bytes / BYTES_PER_UNIT + self.objects * UNITS_PER_OBJECT
    }
}

/// The bytes in all the strings of a list.
///
/// # Safety
///
/// Every reference among its elements must be a string.
unsafe fn text_bytes(heap: &Heap, list: List<'_>) -> usize {
    let slots = &heap.shape(list.layout()).refs;
    if slots.is_empty() {
        return 0;
    }
    let elements = list.words(heap).chunks(list.stride() / 8);
    let words = elements.flat_map(|element| slots.iter().map(|&slot| element[slot as usize]));
    // SAFETY: passed on from the caller.
    let lens = words.map(|word| unsafe { Str::from_word(word) }.len());
    lens.fold(0, usize::saturating_add)
}

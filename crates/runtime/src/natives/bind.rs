//! The Rust function behind each row of the library's table of natives.

use mir::Native;
use smol_str::format_smolstr;

#[cfg(feature = "csv")]
use super::csv;
use super::fs::{file, folder};
#[cfg(feature = "dates")]
use super::time;
use super::{
    append, bytes, console, cost, difference, format, fs, json, list, map, options, path, process,
    regex, search, sort, string, system, value,
};
use crate::call::native;
use crate::{Cx, List, Map, NativeFn, Str, Stream};

/// Stands in for the natives of a Cargo feature that is off.
#[allow(
    unused_macros,
    reason = "a build with every feature leaves nothing out"
)]
macro_rules! left_out {
    ($feature:literal) => {
        (|_| {
            Err(crate::Failure::message(concat!(
                "this needs the feature `",
                $feature,
                "`, which this build of Eldiro leaves out"
            )))
        }) as NativeFn
    };
}

/// The match has no catch-all arm, so a native that is declared and not bound does not compile.
pub(crate) fn bind(native: Native) -> NativeFn {
    use Native::*;
    match native {
        Concat => native!(value::concat),
        Append => native!(append::text),
        AppendChar => native!(append::char),
        AppendInt => native!(append::int),
        ConcatInt => native!(append::concat_int),
        ConcatInts => native!(append::concat_ints),
        Equal => native!(value::equal),
        EnterPrinting => native!(value::enter_printing),
        LeavePrinting => native!(value::leave_printing),
        UseFuel => native!(cost::use_fuel),
        PayForCopy => native!(cost::pay_for_copy),
        Metered => cost::call_metered,

        Print => native!(|cx: &mut Cx, text: &str| cx.write_line(Stream::Out, text)),
        Eprint => native!(|cx: &mut Cx, text: &str| cx.write_line(Stream::Err, text)),
        AddMessage => native!(difference::add_message),
        DescribeUnequal => native!(difference::describe),

        IntText => native!(|cx: &mut Cx, n: i64| cx.int_string(n)),
        IntFormat => native!(format::format_int),
        FloatText => native!(|cx: &mut Cx, x: f64| cx.new_string(&format_smolstr!("{x:?}"))),
        FloatFormat => native!(format::format_float),

        CharText => native!(|cx: &mut Cx, c: char| cx.char_string(c)),
        CharQuoted => native!(|_: &mut Cx, c: char| Ok(format!("{c:?}"))),
        CharIsAlphabetic => native!(|_: &mut Cx, c: char| Ok(c.is_alphabetic())),
        CharIsAlphanumeric => native!(|_: &mut Cx, c: char| Ok(c.is_alphanumeric())),
        CharIsWhitespace => native!(|_: &mut Cx, c: char| Ok(c.is_whitespace())),
        CharIsUppercase => native!(|_: &mut Cx, c: char| Ok(c.is_uppercase())),
        CharIsLowercase => native!(|_: &mut Cx, c: char| Ok(c.is_lowercase())),
        CharToUpper => native!(|_: &mut Cx, c: char| Ok(only(c.to_uppercase()).unwrap_or(c))),
        CharToLower => native!(|_: &mut Cx, c: char| Ok(only(c.to_lowercase()).unwrap_or(c))),

        StringQuoted => native!(string::quote),
        StringFormat => native!(format::format_string),
        StringEq => native!(|cx: &mut Cx, a: Str, b: Str| a.equals(&cx.flag, b)),
        StringCompare => native!(|cx: &mut Cx, a: Str, b: Str| Ok(a.compare(&cx.flag, b)? as i64)),
        StringSlice => native!(string::slice),
        StringChars => native!(string::chars),
        StringBytes => native!(string::bytes),
        StringToBytes => native!(bytes::from_text),
        StringTrim => native!(|cx: &mut Cx, text| string::shorten(cx, text, str::trim)),
        StringTrimStart => native!(|cx: &mut Cx, text| string::shorten(cx, text, str::trim_start)),
        StringTrimEnd => native!(|cx: &mut Cx, text| string::shorten(cx, text, str::trim_end)),
        StringTrimMatches => native!(string::trim_matches),
        StringStartsWith => native!(string::starts_with),
        StringEndsWith => native!(string::ends_with),
        StringRepeat => native!(string::repeat),
        StringToUpper => native!(string::to_upper),
        StringToLower => native!(string::to_lower),
        StringShortDecimal => native!(|_: &mut Cx, text: &str| Ok(string::short_decimal(text))),
        StringParseInt => native!(string::parse_int),
        StringParseFloat => native!(string::parse_float),
        StringContains => native!(search::contains),
        StringFind => native!(search::find),
        StringRfind => native!(search::rfind),
        StringCount => native!(search::count),
        StringLines => native!(search::lines),
        StringSplit => native!(search::split),
        StringSplitWhitespace => native!(search::split_whitespace),
        StringReplace => native!(search::replace),

        ListWithCapacity => native!(list::with_capacity),
        ListSlice | ListSublist => native!(list::slice),
        ListConcat => native!(list::concat),
        ListJoin => native!(list::join),
        ListPlainOrder => native!(sort::order),
        ListPlainSort => native!(sort::sort),
        ListExtend => native!(|cx: &mut Cx, a: List, b: List| a.extend(cx, b, 0..b.len())),
        ListReverse => native!(list::reverse),
        ListRepeatFirst => native!(list::repeat_first),
        ListAssign => native!(|cx: &mut Cx, list: List, items: List| list.assign(cx, items)),
        ListRemoveAt => native!(list::remove_at),
        ListMoveLastTo => native!(list::move_last_to),
        ListMoveInHeap => native!(list::move_in_heap),

        BytesCompare => native!(bytes::compare),
        BytesToHex => native!(bytes::to_hex),
        BytesToText => native!(bytes::to_text),
        BytesToTextLossy => native!(bytes::to_text_lossy),
        BytesWrite => native!(bytes::write),
        BytesFloatFromBits => native!(bytes::float_from_bits),
        BytesFloatToBits => native!(bytes::float_to_bits),

        MapNew => native!(map::new),
        MapCopy => native!(map::copy),
        MapFind => native!(map::find),
        MapClaim => native!(map::claim),
        MapRemoveAt => native!(|cx: &mut Cx, map: Map, at: i64| map.remove_at(cx, at as usize)),
        MapRemoveEach => native!(map::remove_each),
        MapClear => native!(map::clear),

        IoWrite => native!(|cx: &mut Cx, text: &str| cx.write(Stream::Out, text)),
        IoReadLine => native!(console::read_line),
        IoReadAll => native!(console::read_all),
        IoNextLine => native!(console::next_line),
        IoReadBytes => native!(console::read_bytes),
        IoWriteBytes => native!(console::write_bytes),
        FsRead => native!(fs::read),
        FsWrite => native!(fs::overwrite),
        FsAppend => native!(fs::append_to),
        FsExists => native!(folder::exists),
        FsList => native!(folder::list),
        FsReadBytes => native!(fs::read_bytes),
        FsWriteBytes => native!(fs::write_bytes),
        FsCopy => native!(fs::copy),
        FsIsDir => native!(folder::is_dir),
        FsIsFile => native!(folder::is_file),
        FsMetadata => native!(folder::metadata),
        FsCreateDir => native!(folder::create_dir),
        FsRemove => native!(folder::remove),
        FsRename => native!(folder::rename),
        #[cfg(feature = "folders")]
        FsRemoveAll => native!(fs::tree::remove_all),
        #[cfg(feature = "folders")]
        FsTempDir => native!(fs::tree::temp_dir),
        #[cfg(feature = "folders")]
        FsStartWalk => native!(fs::tree::start_walk),
        #[cfg(feature = "folders")]
        FsContinueWalk => native!(fs::tree::continue_walk),
        #[cfg(not(feature = "folders"))]
        FsRemoveAll | FsTempDir | FsStartWalk | FsContinueWalk => left_out!("folders"),
        FileOpen => native!(file::open),
        FileCreate => native!(file::create),
        FileAppend => native!(file::append),
        FileReadLine => native!(file::read_line),
        FileNextLine => native!(file::next_line),
        FileReadBytes => native!(file::read_bytes),
        FileWrite => native!(file::write),
        FileWriteBytes => native!(file::write_bytes),
        FileSeek => native!(file::seek),
        FileFlush => native!(file::flush),
        FileClose => native!(file::close),
        PathJoin => native!(path::join),
        PathParent => native!(path::parent),
        PathName => native!(path::name),
        PathStem => native!(path::stem),
        PathExtension => native!(path::extension),
        PathAbsolute => native!(path::absolute),
        EnvArgs => native!(system::args),
        EnvVar => native!(system::var),
        EnvOptions => native!(options::options),
        EnvIsTesting => native!(system::is_testing),
        ProcessExit => native!(system::exit),
        ProcessRun => native!(process::run),
        TimeNow => native!(system::now),
        TimeClock => native!(system::clock),
        TimeSleep => native!(system::sleep),
        RandomEntropy => native!(system::entropy),

        JsonDecode => native!(json::decode),
        JsonEncode => native!(json::encode),

        #[cfg(feature = "csv")]
        CsvDecode => native!(csv::decode),
        #[cfg(feature = "csv")]
        CsvEncode => native!(csv::encode),
        #[cfg(feature = "csv")]
        CsvParse => native!(csv::parse),
        #[cfg(feature = "csv")]
        CsvOpen => native!(csv::open),
        #[cfg(feature = "csv")]
        CsvRead => native!(csv::read),
        #[cfg(not(feature = "csv"))]
        CsvDecode | CsvEncode | CsvParse | CsvOpen | CsvRead => left_out!("csv"),

        #[cfg(feature = "dates")]
        DateNew => native!(time::calendar::new_date),
        #[cfg(feature = "dates")]
        DateParse => native!(time::text::parse_date),
        #[cfg(feature = "dates")]
        DateFormat => native!(time::text::format_date),
        #[cfg(feature = "dates")]
        DateYear => native!(time::calendar::year),
        #[cfg(feature = "dates")]
        DateMonth => native!(time::calendar::month),
        #[cfg(feature = "dates")]
        DateDay => native!(time::calendar::day),
        #[cfg(feature = "dates")]
        DateWeekday => native!(time::calendar::weekday),
        #[cfg(feature = "dates")]
        DateDayOfYear => native!(time::calendar::day_of_year),
        #[cfg(feature = "dates")]
        DateDaysInMonth => native!(time::calendar::days_in_month),
        #[cfg(feature = "dates")]
        DateAdd => native!(time::calendar::add_to_date),
        #[cfg(feature = "dates")]
        DateAt => native!(time::calendar::at),
        #[cfg(feature = "dates")]
        DateTimeNow => native!(time::calendar::now),
        #[cfg(feature = "dates")]
        DateTimeFromUnix => native!(time::calendar::from_unix),
        #[cfg(feature = "dates")]
        DateTimeParse => native!(time::text::parse_time),
        #[cfg(feature = "dates")]
        DateTimeFormat => native!(time::text::format_time),
        #[cfg(feature = "dates")]
        DateTimeInZone => native!(time::calendar::in_zone),
        #[cfg(feature = "dates")]
        DateTimeOffset => native!(time::calendar::offset),
        #[cfg(feature = "dates")]
        DateTimeDate => native!(time::calendar::date),
        #[cfg(feature = "dates")]
        DateTimeHour => native!(time::calendar::hour),
        #[cfg(feature = "dates")]
        DateTimeMinute => native!(time::calendar::minute),
        #[cfg(feature = "dates")]
        DateTimeSecond => native!(time::calendar::second),
        #[cfg(feature = "dates")]
        DateTimeAdd => native!(time::calendar::add_to_time),
        #[cfg(feature = "dates")]
        DateTimeAddSeconds => native!(time::calendar::add_seconds),
        #[cfg(feature = "dates")]
        DateTimeSecondsSince => native!(time::calendar::seconds_since),
        #[cfg(not(feature = "dates"))]
        DateNew | DateParse | DateFormat | DateYear | DateMonth | DateDay | DateWeekday
        | DateDayOfYear | DateDaysInMonth | DateAdd | DateAt | DateTimeNow | DateTimeFromUnix
        | DateTimeParse | DateTimeFormat | DateTimeInZone | DateTimeOffset | DateTimeDate
        | DateTimeHour | DateTimeMinute | DateTimeSecond | DateTimeAdd | DateTimeAddSeconds
        | DateTimeSecondsSince => left_out!("dates"),

        RegexNew => native!(regex::new),
        RegexIsMatch => native!(regex::is_match),
        RegexFind => native!(regex::find_first),
        RegexFindAll => native!(regex::find_all),
        RegexSplit => native!(regex::split),
        RegexCaptures => native!(regex::captures),
        RegexCapturesAll => native!(regex::captures_all),
        RegexGroupIndex => native!(regex::group_index),
        RegexGroupNames => native!(regex::group_names),
        RegexOffsets => native!(regex::offsets),
        RegexReplaceAll => native!(regex::replace_all),
    }
}

/// The result of a change of case, unless it is several characters, as `ß` gives `SS`.
fn only(mut chars: impl Iterator<Item = char>) -> Option<char> {
    chars.next().filter(|_| chars.next().is_none())
}

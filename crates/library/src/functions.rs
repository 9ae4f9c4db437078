//! What each function of the library does besides computing its result.
//!
//! The library has three kinds of function. A [`Native`] is written in Rust and an [`Intrinsic`]
//! becomes MIR in place; both are declared with no body. The rest are written in Eldiro. This file
//! is the one place where a function's name meets its [`Effect`]s. The row
//!
//! ```text
//! ListExtend = "List::extend": [Mutates];
//! ```
//!
//! makes the variant `Native::ListExtend`, which the runtime must bind to a Rust function. It tells
//! the optimiser to read a list's length again after `xs.extend(ys)`, and the editor not to move
//! that call past `xs.len()`. Compilers know this as an effect summary, or mod/ref information.
//!
//! `[]` promises that a function has no effect. A row with no list promises nothing: the function
//! may do [`Effect::Anything`], so a forgotten effect costs speed and never correctness.

use Effect::{Anything, Fails, Io, Mutates, Overflows};

/// Something that a call may do besides reading its arguments and making new values.
///
/// The effects of the callbacks and of the `cmp` or `to_string` that it runs are not included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It changes a collection that it is given.
    Mutates,
    /// It reads or changes something that is not a value of the program, such as a file or the clock.
    Io,
    /// It refuses some arguments. Running out of memory or time does not count.
    Fails,
    /// It fails on an integer overflow, which refactorings treat more leniently than other failures.
    Overflows,
    /// Nothing is known about it.
    Anything,
}

/// Defines an enum with one variant for each row, and the table of those rows.
macro_rules! functions {
    (@effects) => { &[Anything] };
    (@effects $effects:tt) => { &$effects };
    ($(#[$doc:meta])* enum $enum:ident { $($variant:ident = $($path:literal)|+ $(: $effects:tt)?;)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $enum { $($variant),* }

        impl $enum {
            /// Each variant with its paths and its effects, in the order of the enum.
            pub const TABLE: &[(Self, &[&str], &[Effect])] =
                &[$((Self::$variant, &[$($path),+], functions!(@effects $($effects)?))),*];

            /// The function with this path, such as `String::split`, `fs::read` or `_print`.
            pub fn find(path: &str) -> Option<Self> {
                match path {
                    $($($path)|+ => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its path, or the first if two types share it.
            pub fn path(self) -> &'static str {
                Self::TABLE[self as usize].1[0]
            }

            pub fn effects(self) -> &'static [Effect] {
                Self::TABLE[self as usize].2
            }
        }
    };
}

functions! {
    /// A function that the runtime provides.
    enum Native {
        // The library does not declare these, because only generated code calls them.
        Concat = "concat": [];
        Equal = "equal": [Fails];
        EnterPrinting = "enter": [Io];
        LeavePrinting = "leave": [Io];
        UseFuel = "use_fuel": [Io, Fails];
        PayForCopy = "pay_for_copy": [Io, Fails];
        Metered = "metered": [Io, Mutates, Fails];

        // The optimiser puts these in place of `concat`.
        Append = "String::_append": [];
        AppendChar = "String::_append_char": [];
        AppendInt = "String::_append_int": [];
        ConcatInt = "String::_concat_int": [];
        ConcatInts = "String::_concat_ints": [];

        Print = "_print": [Io];
        Eprint = "_eprint": [Io];
        AddMessage = "_add_message": [];
        DescribeUnequal = "_describe_unequal": [];

        IntText = "Int::_text": [];
        IntFormat = "Int::_format": [Fails];
        FloatText = "Float::_text": [];
        FloatFormat = "Float::_format": [Fails];

        CharText = "Char::_text": [];
        CharQuoted = "Char::_quoted": [];
        CharIsAlphabetic = "Char::_is_alphabetic": [];
        CharIsAlphanumeric = "Char::_is_alphanumeric": [];
        CharIsWhitespace = "Char::_is_whitespace": [];
        CharIsUppercase = "Char::_is_uppercase": [];
        CharIsLowercase = "Char::_is_lowercase": [];
        CharToUpper = "Char::_to_upper": [];
        CharToLower = "Char::_to_lower": [];

        StringQuoted = "String::_quoted": [];
        StringFormat = "String::_format": [Fails];
        StringEq = "String::_eq": [];
        StringCompare = "String::_compare": [];
        StringSlice = "String::_slice": [Fails];
        StringChars = "String::chars": [];
        StringBytes = "String::bytes": [];
        StringToBytes = "String::to_bytes": [];
        StringTrim = "String::trim": [];
        StringTrimStart = "String::trim_start": [];
        StringTrimEnd = "String::trim_end": [];
        StringTrimMatches = "String::trim_matches": [];
        StringStartsWith = "String::starts_with": [];
        StringEndsWith = "String::ends_with": [];
        StringRepeat = "String::repeat": [Fails];
        StringToUpper = "String::to_upper": [];
        StringToLower = "String::to_lower": [];
        StringShortDecimal = "String::_short_decimal": [];
        StringParseInt = "String::_parse_int": [Fails];
        StringParseFloat = "String::parse_float": [];
        StringContains = "String::contains": [];
        StringFind = "String::find": [Fails];
        StringRfind = "String::rfind": [];
        StringCount = "String::count": [];
        StringLines = "String::lines": [];
        StringSplit = "String::split": [];
        StringSplitWhitespace = "String::split_whitespace": [];
        StringReplace = "String::replace": [];

        // `Bytes` is a list whose elements take one byte each.
        ListWithCapacity = "List::_with_capacity" | "Bytes::_with_capacity": [];
        ListSlice = "List::_slice" | "Bytes::_slice": [Fails];
        ListSublist = "List::_sublist": [];
        ListConcat = "List::_concat" | "Bytes::_concat": [];
        ListJoin = "List::_join": [];
        ListPlainOrder = "List::_plain_order": [];
        ListPlainSort = "List::_plain_sort": [Mutates];
        ListExtend = "List::extend" | "Bytes::extend": [Mutates];
        ListReverse = "List::reverse": [Mutates];
        ListRepeatFirst = "List::_repeat_first" | "Bytes::_repeat_first": [Mutates];
        ListAssign = "List::_assign": [Mutates];
        ListRemoveAt = "List::_remove_at": [Mutates];
        ListMoveLastTo = "List::_move_last_to": [Mutates];
        ListMoveInHeap = "List::_move_in_heap": [Mutates];

        BytesCompare = "Bytes::_compare": [];
        BytesToHex = "Bytes::to_hex": [];
        BytesToText = "Bytes::to_text": [];
        BytesToTextLossy = "Bytes::to_text_lossy": [];
        BytesWrite = "Bytes::_write": [Mutates];
        BytesFloatFromBits = "Bytes::_float_from_bits": [];
        BytesFloatToBits = "Bytes::_float_to_bits": [];

        // A set is a map whose values have no words. Hashing fails on a key that contains itself.
        MapNew = "Map::new" | "Set::new": [];
        MapCopy = "Map::copy" | "Set::copy": [];
        MapFind = "Map::_find" | "Set::_find": [Fails];
        MapClaim = "Map::_claim" | "Set::_claim": [Mutates, Fails];
        MapRemoveAt = "Map::_remove_at" | "Set::_remove_at": [Mutates];
        MapRemoveEach = "Map::_remove_each": [Mutates];
        MapClear = "Map::clear" | "Set::clear": [Mutates];

        IoWrite = "io::_write": [Io];
        IoReadLine = "io::read_line": [Io, Fails];
        IoReadAll = "io::read_all": [Io, Fails];
        IoNextLine = "io::_next_line": [Io, Fails];
        IoReadBytes = "io::read_bytes": [Io, Fails];
        IoWriteBytes = "io::write_bytes": [Io];
        FsRead = "fs::read": [Io];
        FsWrite = "fs::write": [Io];
        FsAppend = "fs::append": [Io];
        FsExists = "fs::exists": [Io];
        FsList = "fs::list": [Io];
        FsReadBytes = "fs::_read_bytes": [Io, Mutates];
        FsWriteBytes = "fs::write_bytes": [Io];
        FsCopy = "fs::copy": [Io];
        FsIsDir = "fs::is_dir": [Io];
        FsIsFile = "fs::is_file": [Io];
        FsMetadata = "fs::_metadata": [Io];
        FsCreateDir = "fs::create_dir": [Io];
        FsRemove = "fs::remove": [Io];
        FsRename = "fs::rename": [Io];
        FsRemoveAll = "fs::remove_all": [Io];
        FsTempDir = "fs::temp_dir": [Io];
        FsStartWalk = "fs::_start_walk": [Io];
        FsContinueWalk = "fs::_continue_walk": [Io, Mutates];
        FileOpen = "File::open": [Io];
        FileCreate = "File::create": [Io];
        FileAppend = "File::append": [Io];
        FileReadLine = "File::read_line": [Io];
        FileNextLine = "File::_next_line": [Io, Fails];
        FileReadBytes = "File::_read_bytes": [Io, Mutates, Fails];
        FileWrite = "File::write": [Io];
        FileWriteBytes = "File::write_bytes": [Io];
        FileSeek = "File::seek": [Io, Fails];
        FileFlush = "File::flush": [Io];
        FileClose = "File::close": [Io];
        PathJoin = "path::join": [];
        PathParent = "path::parent": [];
        PathName = "path::name": [];
        PathStem = "path::stem": [];
        PathExtension = "path::extension": [];
        PathAbsolute = "path::absolute": [Io];
        EnvArgs = "env::args": [Io];
        EnvVar = "env::var": [Io, Fails];
        EnvOptions = "env::_options": [Io, Mutates];
        EnvIsTesting = "env::is_testing": [Io];
        ProcessExit = "process::exit": [Io, Fails];
        ProcessRun = "process::_run": [Io, Mutates];
        TimeNow = "time::now": [Io];
        TimeClock = "time::clock": [Io];
        TimeSleep = "time::sleep": [Io, Fails];
        RandomEntropy = "random::_entropy": [Io];

        DateNew = "Date::_new": [];
        DateParse = "Date::_parse": [];
        DateFormat = "Date::format": [Fails];
        DateYear = "Date::year": [];
        DateMonth = "Date::month": [];
        DateDay = "Date::day": [];
        DateWeekday = "Date::weekday": [];
        DateDayOfYear = "Date::day_of_year": [];
        DateDaysInMonth = "Date::days_in_month": [];
        DateAdd = "Date::_add": [Fails];
        DateAt = "Date::_at": [];
        DateTimeNow = "DateTime::_now": [Io];
        DateTimeFromUnix = "DateTime::_from_unix": [];
        DateTimeParse = "DateTime::_parse": [];
        DateTimeFormat = "DateTime::format": [Fails];
        DateTimeInZone = "DateTime::_in_zone": [];
        DateTimeOffset = "DateTime::offset": [];
        DateTimeDate = "DateTime::_date": [];
        DateTimeHour = "DateTime::hour": [];
        DateTimeMinute = "DateTime::minute": [];
        DateTimeSecond = "DateTime::second": [];
        DateTimeAdd = "DateTime::_add": [Fails];
        DateTimeAddSeconds = "DateTime::_add_seconds": [Fails];
        DateTimeSecondsSince = "DateTime::seconds_since": [];

        // Those that decode note the defaults that they want in a list.
        JsonDecode = "json::_decode": [Mutates];
        JsonEncode = "json::_encode": [Fails];
        CsvDecode = "csv::_decode": [Mutates, Fails];
        CsvEncode = "csv::_encode": [Fails];
        CsvParse = "csv::parse": [];
        CsvOpen = "csv::_open": [Io, Fails];
        CsvRead = "csv::_read": [Io, Mutates, Fails];

        RegexNew = "Regex::new": [];
        RegexIsMatch = "Regex::is_match": [];
        RegexFind = "Regex::find": [];
        RegexFindAll = "Regex::find_all": [];
        RegexSplit = "Regex::split": [];
        RegexCaptures = "Regex::captures": [];
        RegexCapturesAll = "Regex::captures_all": [];
        RegexGroupIndex = "Regex::group_index": [];
        RegexGroupNames = "Regex::_group_names": [];
        RegexOffsets = "Regex::_offsets": [];
        RegexReplaceAll = "Regex::replace_all": [];
    }
}

functions! {
    /// A function that is replaced by MIR statements wherever it is called. The optimiser sees those
    /// statements, so only the stages that work on source code read these effects.
    enum Intrinsic {
        Panic = "panic": [Io, Fails];
        Same = "same": [];
        Less = "_less": [];
        Show = "_show": [Mutates];
        ComputedDefault = "_data::_default";

        IntWrappingAdd = "Int::wrapping_add": [];
        IntWrappingSub = "Int::wrapping_sub": [];
        IntWrappingMul = "Int::wrapping_mul": [];
        IntCountOnes = "Int::count_ones": [];
        IntLeadingZeros = "Int::leading_zeros": [];
        IntTrailingZeros = "Int::trailing_zeros": [];
        IntShiftRightUnsigned = "Int::shift_right_unsigned": [Fails];
        IntRotateLeft = "Int::rotate_left": [];

        FloatAbs = "Float::abs": [];
        FloatSqrt = "Float::sqrt": [];
        FloatFloor = "Float::floor": [];
        FloatCeil = "Float::ceil": [];
        FloatRound = "Float::round": [];
        FloatTrunc = "Float::trunc": [];
        FloatSin = "Float::sin": [];
        FloatCos = "Float::cos": [];
        FloatTan = "Float::tan": [];
        FloatExp = "Float::exp": [];
        FloatLn = "Float::ln": [];
        FloatLog2 = "Float::log2": [];
        FloatLog10 = "Float::log10": [];
        FloatAsin = "Float::asin": [];
        FloatAcos = "Float::acos": [];
        FloatAtan = "Float::atan": [];
        FloatSinh = "Float::sinh": [];
        FloatCosh = "Float::cosh": [];
        FloatTanh = "Float::tanh": [];
        FloatCbrt = "Float::cbrt": [];
        FloatPow = "Float::pow": [];
        FloatAtan2 = "Float::atan2": [];
        FloatHypot = "Float::hypot": [];

        CharFrom = "Char::_from": [];
        StringLen = "String::len": [];
        StringByte = "String::_byte": [];

        RangeStart = "Range::_start": [];
        RangeEnd = "Range::_end": [];
        RangeIsInclusive = "Range::_is_inclusive": [];

        ListLen = "List::len" | "Bytes::len": [];
        ListIsPlain = "List::_is_plain": [];
        ListIsOfStrings = "List::_is_of_strings": [];
        ListGet = "List::_get" | "Bytes::_get": [];
        ListSet = "List::_set": [Mutates];
        ListPush = "List::push" | "Bytes::_push": [Mutates];
        ListShrink = "List::_shrink": [Mutates];
        BytesSetChecked = "Bytes::_set_checked": [Mutates, Fails];

        MapLen = "Map::len" | "Set::len": [];
        MapEntryCount = "Map::_entry_count" | "Set::_entry_count": [];
        MapVersion = "Map::_version" | "Set::_version": [];
        MapIsLive = "Map::_is_live" | "Set::_is_live": [];
        MapKey = "Map::_key" | "Set::_key": [];
        MapValue = "Map::_value": [];
        MapSetValue = "Map::_set_value": [Mutates];
    }
}

/// The effects of the public functions outside `std` that are written in Eldiro, by their names.
///
/// The optimiser reads their MIR. The editor and the lints cannot do likewise, because the body of
/// `map` pushes to a list, and only an escape analysis would show that the list is new.
///
/// Of `Iter`, only the lazy methods are here. The others run a generator, which may do anything.
#[rustfmt::skip]
pub const WRITTEN_IN_ELDIRO: &[(&[Effect], &str)] = &[
    (&[Io, Fails], "assert assert_eq eprint print"),
    (&[Mutates], "clear dedup get_or_insert get_or_insert_with pop retain sort sort_by sort_by_key \
        update"),
    (&[Mutates, Fails], "insert push push_float push_int remove swap truncate write_float write_int"),
    (&[Fails], "chunks clamp div div_euclid expect filled from_list generate parse_int pow read_float \
        read_int rem rem_euclid skip splitn step_by take unwrap unwrap_err windows"),
    (&[Fails], "Iter::chunks Iter::skip Iter::step_by Iter::take Iter::windows"),
    (&[], "Iter::chain Iter::enumerate Iter::filter Iter::filter_map Iter::flat_map Iter::from_fn \
        Iter::map Iter::skip_while Iter::take_while Iter::zip"),
    (&[Overflows], "abs add gcd mul neg product sub sum"),
    (&[], "E EPSILON INFINITY MAX MIN NAN PI all and_then any binary_search char_at char_indices \
        checked_add checked_mul checked_sub cmp contains contains_key copy count difference \
        ends_with entries enumerate filter filter_map find first flat_map flatten fold from_hex \
        from_int get group_by intersection is_alphabetic is_alphanumeric is_digit is_empty is_err \
        is_finite is_lowercase is_nan is_none is_ok is_some is_uppercase is_whitespace iter join \
        keys last len map map_err max max_by_key min min_by_key new ok ok_or or partition position \
        reduce rev reverse rotate_right rsplit_once signum skip_while sorted sorted_by \
        sorted_by_key split_once starts_with strip_prefix strip_suffix take_while then to_digit \
        to_list to_lower to_map to_set to_string to_upper try_map union unwrap_or unwrap_or_else \
        values zip"),
];

/// The effects of the function with this path in the library's file of this name.
pub fn effects(file: &str, path: &str) -> &'static [Effect] {
    if let Some(native) = Native::find(path) {
        return native.effects();
    }
    if let Some(intrinsic) = Intrinsic::find(path) {
        return intrinsic.effects();
    }
    // An iterator runs the code of its source, so `Iter::sum` is not like the `sum` of a list.
    let name = match path.rsplit_once("::") {
        Some(("Iter", _)) | None => path,
        Some((_, name)) => name,
    };
    let mut rows = WRITTEN_IN_ELDIRO.iter();
    match rows.find(|(_, names)| names.split(' ').any(|it| it == name)) {
        Some((effects, _)) if !file.starts_with("std::") => effects,
        _ => &[Anything],
    }
}

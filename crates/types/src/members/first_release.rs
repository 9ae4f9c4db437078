//! The methods that the library had in its first release. This list never changes.
//!
//! These compete with a program's own: they outrank another module's private trait, and make a call
//! wait until it is known whether the program's `impl` fits. A method that the library has gained since
//! gives way to any that the program may mean, or it would break calls that worked.

const METHODS: &[(&str, &str)] = &[
    (
        "Char",
        "from_int is_alphabetic is_alphanumeric is_digit is_lowercase is_uppercase \
         is_whitespace to_digit to_lower to_upper",
    ),
    ("Display", "to_string"),
    (
        "Float",
        "E INFINITY NAN PI abs atan2 ceil clamp cos exp floor is_finite is_nan ln log10 log2 \
         max min pow round sin sqrt tan trunc",
    ),
    (
        "Int",
        "MAX MIN abs checked_add checked_mul checked_sub clamp count_ones max min pow \
         rem_euclid signum wrapping_add wrapping_mul wrapping_sub",
    ),
    (
        "List",
        "all any chunks clear contains copy count enumerate extend filled filter filter_map \
         find first flat_map fold generate get insert is_empty join last len map max \
         max_by_key min min_by_key new pop position push remove retain rev reverse skip sort \
         sort_by sort_by_key sorted step_by sum swap take to_map to_set truncate windows zip",
    ),
    (
        "Map",
        "clear contains_key copy entries get get_or_insert insert is_empty keys len new \
         remove values",
    ),
    (
        "Option",
        "and_then expect filter is_none is_some map ok_or or unwrap unwrap_or unwrap_or_else",
    ),
    ("Ordering", "reverse then"),
    (
        "Range",
        "all any contains filter fold is_empty len map rev step_by sum to_list",
    ),
    (
        "Result",
        "and_then expect is_err is_ok map map_err ok unwrap unwrap_err unwrap_or \
         unwrap_or_else",
    ),
    (
        "Set",
        "clear contains copy difference insert intersection is_empty len new remove to_list \
         union",
    ),
    (
        "Deque",
        "back front is_empty len new pop_back pop_front push_back push_front to_list",
    ),
    ("Heap", "is_empty len new peek pop push"),
    ("Ord", "cmp"),
    ("Rng", "float from_entropy int new shuffle"),
    (
        "Regex",
        "captures find find_all is_match new replace_all split",
    ),
    (
        "String",
        "bytes chars contains ends_with find is_empty len lines parse_float parse_int repeat \
         replace rfind split split_once split_whitespace starts_with strip_prefix \
         strip_suffix to_lower to_upper trim trim_end trim_start",
    ),
];

/// `path` is a name such as `List::map`.
pub(super) fn is_of_first_release(path: &str) -> bool {
    let (ty, name) = path.split_once("::").unwrap_or_default();
    let mut of_type = METHODS.iter().filter(|(owner, _)| *owner == ty);
    of_type.any(|(_, names)| names.split(' ').any(|it| it == name))
}

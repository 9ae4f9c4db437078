## A regular expression in the dialect of Rust's `regex` crate, which finds one match in linear time.
pub struct Regex

impl Regex {
    ## Compiles a pattern. An error says what is wrong with it, and where.
    fn new(pattern: String) -> Result<Regex, String>

    ## Whether it matches anywhere in the text.
    fn is_match(self, text: String) -> Bool

    ## The first match.
    fn find(self, text: String) -> Option<String>

    ## Every match, with no overlaps.
    fn find_all(self, text: String) -> List<String>

    ## The pieces between matches.
    fn split(self, text: String) -> List<String>

    ## The groups of the first match: 0 is all of it, and a group that did not match is `""`.
    fn captures(self, text: String) -> Option<List<String>>

    ## Replaces every match. `$1` and `${name}` in the replacement are groups, and `$$` is `$`.
    fn replace_all(self, text: String, replacement: String) -> String
}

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

    ## The groups of every match, with no overlaps.
    fn captures_all(self, text: String) -> List<List<String>>

    ## The groups of the first match that have a name, as in `(?<year>\d+)`.
    fn named_captures(self, text: String) -> Option<Map<String, String>> {
        let groups = self.captures(text)?
        Some(self._group_names().zip(groups).filter(|(name, _)| name != "").to_map())
    }

    ## Where the group with this name is in a list of groups.
    fn group_index(self, name: String) -> Option<Int>

    ## Replaces every match. `$1` and `${name}` in the replacement are groups, and `$$` is `$`.
    fn replace_all(self, text: String, replacement: String) -> String

    ## Replaces every match with what `f` returns for its groups. A `$` there is plain text.
    fn replace_with(self, text: String, f: fn(List<String>) -> String) -> String {
        let (offsets, count) = (self._offsets(text), self._group_names().len())
        let group = |index: Int| text._slice(offsets[2 * index], offsets[2 * index + 1])
        let mut replaced = ""
        let mut copied = 0
        for first in (0..offsets.len() / 2).step_by(count) {
            replaced += text._slice(copied, offsets[2 * first])
            replaced += f(List::generate(count, |index| group(first + index)))
            copied = offsets[2 * first + 1]
        }
        replaced + text._slice(copied, text.len())
    }

    # It is `""` for a group that has no name.
    fn _group_names(self) -> List<String>

    # The start and the end of each group of each match.
    fn _offsets(self, text: String) -> List<Int>
}

impl String {
    ## The length in bytes.
    fn len(self) -> Int

    ## Whether it is `""`.
    fn is_empty(self) -> Bool { self.len() == 0 }

    ## The characters.
    fn chars(self) -> List<Char>

    ## Each character after its byte offset.
    fn char_indices(self) -> List<(Int, Char)> {
        let pairs: List<(Int, Char)> = []
        let walk = self._walk()
        loop {
            let offset = walk.at
            let Some(c) = walk.next() else { return pairs }
            pairs.push((offset, c))
        }
    }

    ## The character that starts at a byte offset, or `None` if none does.
    fn char_at(self, offset: Int) -> Option<Char> {
        if offset < 0 || offset >= self.len() { return None }
        let is_continuation = self._byte(offset) & 0xc0 == 0x80
        if is_continuation { None } else { _CharWalk { text: self, at: offset }.next() }
    }

    ## The characters, one at a time.
    fn iter(self) -> Iter<Char> {
        for c in self { yield c }
    }

    ## The bytes of its UTF-8 encoding.
    fn bytes(self) -> List<Int>

    ## Its UTF-8 encoding, at one byte an element.
    fn to_bytes(self) -> Bytes

    ## The lines, without their `\n` or `\r\n`. The last line break is optional.
    fn lines(self) -> List<String>

    ## The pieces between separators, empty ones included.
    fn split(self, separator: String) -> List<String>

    ## Like `split`, but with at most `count` pieces. The last holds all the rest.
    fn splitn(self, count: Int, separator: String) -> List<String> {
        let pieces: List<String> = []
        if List::_checked_count(count) == 0 { return pieces }
        let mut start = 0
        let mut from = 0
        while pieces.len() + 1 < count && let Some(at) = self.find(separator, from) {
            pieces.push(self._slice(start, at))
            start = at + separator.len()
            # An empty separator would be found at the same place again.
            from = max(start, at + 1)
        }
        pieces.push(self._slice(start, self.len()))
        pieces
    }

    ## The words between runs of white space.
    fn split_whitespace(self) -> List<String>

    ## What comes before and after the first separator.
    fn split_once(self, separator: String) -> Option<(String, String)> {
        Some(self._around(self.find(separator)?, separator))
    }

    ## What comes before and after the last separator.
    fn rsplit_once(self, separator: String) -> Option<(String, String)> {
        Some(self._around(self.rfind(separator)?, separator))
    }

    ## Without white space at either end.
    fn trim(self) -> String

    ## Without white space at the start.
    fn trim_start(self) -> String

    ## Without white space at the end.
    fn trim_end(self) -> String

    ## Without any number of `part` at either end.
    fn trim_matches(self, part: String) -> String

    ## Whether it starts with `prefix`.
    fn starts_with(self, prefix: String) -> Bool

    ## Whether it ends with `suffix`.
    fn ends_with(self, suffix: String) -> Bool

    ## What follows `prefix`, if it starts with that.
    fn strip_prefix(self, prefix: String) -> Option<String> {
        if self.starts_with(prefix) { Some(self._slice(prefix.len(), self.len())) } else { None }
    }

    ## What precedes `suffix`, if it ends with that.
    fn strip_suffix(self, suffix: String) -> Option<String> {
        if self.ends_with(suffix) { Some(self._slice(0, self.len() - suffix.len())) } else { None }
    }

    ## Whether `part` occurs in it.
    fn contains(self, part: String) -> Bool

    ## The byte offset where `part` first occurs at or after `from`, which may not be negative.
    fn find(self, part: String, from: Int = 0) -> Option<Int>

    ## The byte offset where `part` last occurs.
    fn rfind(self, part: String) -> Option<Int>

    ## How many times `part` occurs, with no overlaps.
    fn count(self, part: String) -> Int

    ## With every `old` replaced by `new`.
    fn replace(self, old: String, new: String) -> String

    ## The text `count` times over. A negative count is an error.
    fn repeat(self, count: Int) -> String

    ## In upper case.
    fn to_upper(self) -> String

    ## In lower case.
    fn to_lower(self) -> String

    ## The value of digits with an optional sign, no prefix and no spaces, if it fits an `Int`. The
    ## radix must be from 2 to 36.
    fn parse_int(self, radix: Int = 10) -> Option<Int> {
        if radix == 10 && let number = self._short_decimal() && number != 0x7fffffffffffffff {
            return Some(number)
        }
        self._parse_int(radix)
    }

    ## The value of a number such as `2`, `-1.5`, `1e9`, `inf` or `NaN`, with no spaces.
    fn parse_float(self) -> Option<Float>

    # The value of a few decimal digits, or else `Int::MAX`. Unlike an `Option`, that can have a shortcut.
    fn _short_decimal(self) -> Int
    fn _parse_int(self, radix: Int) -> Option<Int>

    fn _around(self, at: Int, separator: String) -> (String, String) {
        (self._slice(0, at), self._slice(at + separator.len(), self.len()))
    }

    fn _walk(self) -> _CharWalk { _CharWalk { text: self, at: 0 } }

    fn _byte(self, at: Int) -> Int
    fn _slice(self, start: Int, end: Int) -> String
    fn _eq(self, other: String) -> Bool
    fn _compare(self, other: String) -> Int
    fn _quoted(self) -> String
    fn _format(
        self,
        fill: Char,
        align: Char,
        plus: Bool,
        alternate: Bool,
        zero: Bool,
        width: Int,
        precision: Option<Int>,
        style: Char,
    ) -> String
}

# This serves bounds and `dyn`.
impl Index<Range, String> for String { fn index(self, key: Range) -> String { self[key] } }

struct _CharWalk { text: String, at: Int }

impl _CharWalk {
    # A string is valid UTF-8, so the bytes that a first byte announces are there.
    fn next(self) -> Option<Char> {
        if self.at >= self.text.len() { return None }
        let mut code = self.text._byte(self.at)
        self.at += 1
        if code >= 0x80 {
            let more = 1 + (code >= 0xe0) as Int + (code >= 0xf0) as Int
            code &= 0x3f >> more
            for _ in 0..more {
                code = (code << 6) | (self.text._byte(self.at) & 0x3f)
                self.at += 1
            }
        }
        Some(Char::_from(code))
    }
}

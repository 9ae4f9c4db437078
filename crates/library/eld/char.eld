# ASCII is answered here, where it can be inlined; the runtime has Unicode's tables.

impl Char {
    ## The character with this code point, if there is one.
    fn from_int(code: Int) -> Option<Char> {
        let is_surrogate = code >= 0xd800 && code <= 0xdfff
        if code < 0 || code > 0x10ffff || is_surrogate { None } else { Some(Char::_from(code)) }
    }

    ## Whether it is from `0` to `9`.
    fn is_digit(self) -> Bool { self >= '0' && self <= '9' }

    ## The value of a digit from `0` to `9`.
    fn to_digit(self) -> Option<Int> {
        if self.is_digit() { Some(self as Int - '0' as Int) } else { None }
    }

    ## Whether it is a letter of any script.
    fn is_alphabetic(self) -> Bool {
        if !self._is_ascii() { return self._is_alphabetic() }
        (self >= 'a' && self <= 'z') || (self >= 'A' && self <= 'Z')
    }

    ## Whether it is a letter or a numeral of any script.
    fn is_alphanumeric(self) -> Bool {
        if !self._is_ascii() { return self._is_alphanumeric() }
        (self >= 'a' && self <= 'z') || (self >= 'A' && self <= 'Z') || self.is_digit()
    }

    ## Whether it is white space, line breaks included.
    fn is_whitespace(self) -> Bool {
        if !self._is_ascii() { return self._is_whitespace() }
        self == ' ' || (self >= '\t' && self <= '\r')
    }

    ## Whether it is an upper-case letter.
    fn is_uppercase(self) -> Bool {
        if self._is_ascii() { self >= 'A' && self <= 'Z' } else { self._is_uppercase() }
    }

    ## Whether it is a lower-case letter.
    fn is_lowercase(self) -> Bool {
        if self._is_ascii() { self >= 'a' && self <= 'z' } else { self._is_lowercase() }
    }

    ## The upper-case form, or the character itself if that is not one character, as for `ß`.
    fn to_upper(self) -> Char {
        if !self._is_ascii() { return self._to_upper() }
        if self >= 'a' && self <= 'z' { Char::_from(self as Int - 32) } else { self }
    }

    ## The lower-case form, or the character itself if that is not one character.
    fn to_lower(self) -> Char {
        if !self._is_ascii() { return self._to_lower() }
        if self >= 'A' && self <= 'Z' { Char::_from(self as Int + 32) } else { self }
    }

    fn _is_ascii(self) -> Bool { self <= '\u{7f}' }

    fn _from(code: Int) -> Char
    fn _is_alphabetic(self) -> Bool
    fn _is_alphanumeric(self) -> Bool
    fn _is_whitespace(self) -> Bool
    fn _is_uppercase(self) -> Bool
    fn _is_lowercase(self) -> Bool
    fn _to_upper(self) -> Char
    fn _to_lower(self) -> Char
    fn _text(self) -> String
    fn _quoted(self) -> String
}

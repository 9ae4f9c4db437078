# At run time this is a list whose elements take one byte each, and it follows the rules of `list.eld`.

impl Bytes {
    ## No bytes.
    fn new() -> Bytes { Bytes::_with_capacity(0) }

    ## `byte`, `count` times over.
    fn filled(count: Int, byte: Int) -> Bytes {
        if count < 0 { panic(f"a number of bytes cannot be negative, but this one is {count}") }
        _check_byte(byte)
        let bytes = Bytes::_with_capacity(count)
        if count > 0 {
            bytes._push(byte)
            bytes._repeat_first(count)
        }
        bytes
    }

    ## The numbers of a list, each of which must be from 0 to 255.
    fn from_list(ints: List<Int>) -> Bytes {
        let bytes = Bytes::_with_capacity(ints.len())
        for n in ints { bytes.push(n) }
        bytes
    }

    ## The bytes that pairs of hexadecimal digits stand for, in either case and with no spaces.
    fn from_hex(text: String) -> Result<Bytes, String> {
        let bytes = Bytes::_with_capacity(text.len() / 2)
        let mut byte = 0
        let mut offset = 0
        for c in text {
            let Some(digit) = _hex_digit(c) else {
                return Err(f"{c:?} at offset {offset} is not a hexadecimal digit")
            }
            byte = (byte << 4 | digit) & 0xff
            if offset & 1 == 1 { bytes._push(byte) }
            offset += 1
        }
        if offset & 1 == 1 { return Err(f"a byte takes two digits, but their number is {offset}") }
        Ok(bytes)
    }

    ## The number of bytes.
    fn len(self) -> Int

    ## Whether it has no bytes.
    fn is_empty(self) -> Bool { self.len() == 0 }

    ## The byte at an index, or `None` if that is out of range.
    fn get(self, index: Int) -> Option<Int> {
        if index >= 0 && index < self.len() { Some(self._get(index)) } else { None }
    }

    ## Whether it starts with `prefix`.
    fn starts_with(self, prefix: Bytes) -> Bool {
        prefix.len() <= self.len() && self._slice(0, prefix.len()) == prefix
    }

    ## Whether it ends with `suffix`.
    fn ends_with(self, suffix: Bytes) -> Bool {
        suffix.len() <= self.len() && self._slice(self.len() - suffix.len(), self.len()) == suffix
    }

    ## Adds a byte at the end.
    fn push(self, n: Int) {
        _check_byte(n)
        self._push(n)
    }

    ## Adds the bytes of `other` at the end.
    fn extend(self, other: Bytes)

    ## The bytes, one at a time. Like `for`, it goes by index and sees changes.
    fn iter(self) -> Iter<Int> {
        let mut index = 0
        while index < self.len() {
            let byte = self._get(index)
            index = index.wrapping_add(1)
            yield byte
        }
    }

    ## A new row of the same bytes.
    fn copy(self) -> Bytes { self._slice(0, self.len()) }

    ## The bytes as numbers.
    fn to_list(self) -> List<Int> { List::generate(self.len(), |index| self._get(index)) }

    ## Two hexadecimal digits for each byte, in lower case.
    fn to_hex(self) -> String

    ## The text that it encodes in UTF-8. An error gives the offset of the first bad byte.
    fn to_text(self) -> Result<String, String>

    ## The text that it encodes, with `�` for each part that is not UTF-8.
    fn to_text_lossy(self) -> String

    ## The whole number in the `size` bytes at `offset`.
    fn read_int(
        self,
        offset: Int,
        size: Int,
        signed: Bool = false,
        big_endian: Bool = false,
    ) -> Int {
        _check_int_size(size)
        let bits = self._read(offset, size, big_endian)
        if signed { _extend_sign(bits, size) } else { bits }
    }

    ## Replaces the `size` bytes at `offset` with a whole number.
    fn write_int(
        self,
        offset: Int,
        value: Int,
        size: Int,
        signed: Bool = false,
        big_endian: Bool = false,
    ) {
        _check_int(value, size, signed)
        self._check_span(offset, size)
        self._write(offset, value, size, big_endian)
    }

    ## Adds a whole number of `size` bytes at the end.
    fn push_int(self, value: Int, size: Int, signed: Bool = false, big_endian: Bool = false) {
        _check_int(value, size, signed)
        self._write(self.len(), value, size, big_endian)
    }

    ## The float in the `size` bytes at `offset`.
    fn read_float(self, offset: Int, size: Int, big_endian: Bool = false) -> Float {
        _check_float_size(size)
        Bytes::_float_from_bits(self._read(offset, size, big_endian), size)
    }

    ## Replaces the `size` bytes at `offset` with a float.
    fn write_float(self, offset: Int, value: Float, size: Int, big_endian: Bool = false) {
        _check_float_size(size)
        self._check_span(offset, size)
        self._write(offset, Bytes::_float_to_bits(value, size), size, big_endian)
    }

    ## Adds a float of `size` bytes at the end.
    fn push_float(self, value: Float, size: Int, big_endian: Bool = false) {
        _check_float_size(size)
        self._write(self.len(), Bytes::_float_to_bits(value, size), size, big_endian)
    }

    fn _read(self, offset: Int, size: Int, big_endian: Bool) -> Int {
        self._check_span(offset, size)
        let mut bits = 0
        for index in 0..size {
            let significance = if big_endian { size - 1 - index } else { index }
            bits |= self._get(offset.wrapping_add(index)) << 8 * significance
        }
        bits
    }

    fn _check_span(self, offset: Int, size: Int) {
        if offset < 0 || offset > self.len() - size {
            panic(f"offset {offset} with size {size} is out of range for {self.len()} bytes")
        }
    }

    # `bytes[index] = byte`
    fn _store(self, index: Int, byte: Int) {
        _check_byte(byte)
        self._set_checked(index, byte)
    }

    fn _show(self, out: List<String>) {
        out.push("Bytes")
        self.to_list()._show(out)
    }

    fn _with_capacity(capacity: Int) -> Bytes
    fn _get(self, index: Int) -> Int
    fn _set_checked(self, index: Int, byte: Int)
    fn _push(self, byte: Int)
    fn _slice(self, start: Int, end: Int) -> Bytes
    fn _concat(self, other: Bytes) -> Bytes
    fn _repeat_first(self, len: Int)
    fn _compare(self, other: Bytes) -> Int
    fn _write(self, offset: Int, bits: Int, size: Int, big_endian: Bool)
    fn _float_from_bits(bits: Int, size: Int) -> Float
    fn _float_to_bits(x: Float, size: Int) -> Int
}

# These serve bounds and `dyn`. Where the type is known, an index needs no call.
impl Index<Int, Int> for Bytes { fn index(self, key: Int) -> Int { self[key] } }
impl Index<Range, Bytes> for Bytes { fn index(self, key: Range) -> Bytes { self[key] } }
impl SetIndex<Int, Int> for Bytes { fn set_index(self, key: Int, value: Int) { self[key] = value } }

fn _hex_digit(c: Char) -> Option<Int> {
    match c {
        'a'..='f' => Some(c as Int - 'a' as Int + 10)
        'A'..='F' => Some(c as Int - 'A' as Int + 10)
        _ => c.to_digit()
    }
}

fn _check_byte(n: Int) {
    if n < 0 || n > 255 { panic(f"a byte must be from 0 to 255, but this one is {n}") }
}

fn _check_int_size(size: Int) {
    if size < 1 || size > 8 {
        panic(f"a whole number takes from 1 to 8 bytes, but `size` is {size}")
    }
}

fn _check_float_size(size: Int) {
    if size != 4 && size != 8 { panic(f"a float takes 4 or 8 bytes, but `size` is {size}") }
}

# Eight bytes hold any `Int`, which stands for its pattern of bits.
fn _check_int(value: Int, size: Int, signed: Bool) {
    _check_int_size(size)
    let fits = if signed {
        _extend_sign(value, size) == value
    } else {
        size == 8 || value >> 8 * size == 0
    }
    if !fits { _refuse_int(value, size, signed) }
}

fn _refuse_int(value: Int, size: Int, signed: Bool) {
    let kind = if signed { "a signed" } else { "an unsigned" }
    let advice = if !signed && value < 0 { ": pass `signed: true`" } else { "" }
    panic(f"{value} does not fit in {kind} number of {8 * size} bits{advice}")
}

# Copies the highest bit of the low `size` bytes into all the bits above it.
fn _extend_sign(bits: Int, size: Int) -> Int {
    let unused = 64 - 8 * size
    (bits << unused) >> unused
}

let data = "añ".to_bytes()
print((data, data.len(), data.is_empty(), Bytes::new().is_empty())) # out: (Bytes[97, 195, 177], 3, false, true)
print((data[1..], data[..1], data[..], data[0..=1], data[3..])) # out: (Bytes[195, 177], Bytes[97], Bytes[97, 195, 177], Bytes[97, 195], Bytes[])
print((data.get(2), data.get(3), data.get(-1))) # out: (Some(177), None, None)
print(f"{Bytes::filled(2, 255):>17}|{Bytes::filled(0, 0):?}") # out:   Bytes[255, 255]|Bytes[]

# It is shared, but `copy`, a slice and `+` make new ones.
let (alias, copy, slice) = (data, data.copy(), data[..])
let mut sum = data
sum += data
alias[0] ^= 0x20
alias.push(33)
print((data.to_text(), copy.to_text(), slice.len(), sum.to_hex())) # out: (Ok("Añ!"), Ok("añ"), 3, "61c3b161c3b1")
print((same(data, alias), same(data, copy))) # out: (true, false)

# A loop goes by index, so it sees what was pushed.
let countdown = Bytes::from_list([3])
for n in countdown { if n > 0 { countdown.push(n - 1) } }
print(countdown.to_list()) # out: [3, 2, 1, 0]

# Equality, order and hashing go by content, inside other values too.
struct File { name: String, body: Bytes }
enum Part { Empty, Full(Option<Bytes>) }
fn of(ints: List<Int>) -> Bytes { Bytes::from_list(ints) }
print([of([200]), of([1, 0]), of([]), of([1])].sorted()) # out: [Bytes[], Bytes[1], Bytes[1, 0], Bytes[200]]
print((of([1]) == of([1]), of([1]) != of([1, 0]), of([2]).cmp(of([1, 9])), max(of([1]), of([2])))) # out: (true, true, Greater, Bytes[2])
print(File { name: "a", body: of([1]) } < File { name: "a", body: of([2]) }) # out: true
print([Part::Full(Some(of([1]))), Part::Full(Some(of([1]))), Part::Full(None), Part::Empty].to_set())
# out: Set[Full(Some(Bytes[1])), Full(None), Empty]
let counts: Map<(Bytes, Int), Int> = [:]
for word in "a b a".split(" ") {
    let key = (word.to_bytes(), 0)
    counts[key] = counts.get(key).unwrap_or(0) + 1
}
print(counts) # out: [(Bytes[97], 0): 2, (Bytes[98], 0): 1]

# It has the traits that its operators stand for.
fn twice(x) { x + x }
let shown: dyn Display = twice(of([7]))
print((shown, [of([1]), of([2])].fold(Bytes::new(), Add::add))) # out: (Bytes[7, 7], Bytes[1, 2])

# Text keeps a byte-order mark, and a bad part is one `�`.
print("\u{feff}a".to_bytes().to_text().map(String::len)) # out: Ok(4)
print(of([97, 0xe2, 0x82, 98, 0xff]).to_text()) # out: Err("the bytes are not UTF-8 (byte 0xe2 at offset 1)")
print(of([97, 0xe2, 0x82, 98, 0xff]).to_text_lossy()) # out: a�b�

# A long row is converted in pieces, which must not cut a character.
let long = "€".repeat(200_000)
let encoded = long.to_bytes()
print((encoded.to_text() == Ok(long), encoded.to_text_lossy() == long, encoded.to_hex() == "e282ac".repeat(200_000)))
# out: (true, true, true)
encoded[500_001] = 0xff
print(encoded.to_text().unwrap_err()) # out: the bytes are not UTF-8 (byte 0xff at offset 500001)

# Writes a PNG file in memory, and walks its chunks. Python's `zlib` gives the same checksums.

let crc_table = (0..256).map(|n| (0..8).fold(n, |c, _| c >> 1 ^ (c & 1) * 0xedb88320))

fn crc32(bytes: Bytes) -> Int {
    bytes.iter().fold(0xffffffff, |crc, byte| crc_table[(crc ^ byte) & 0xff] ^ crc >> 8) ^ 0xffffffff
}

fn adler32(bytes: Bytes) -> Int {
    let (mut low, mut high) = (1, 0)
    for byte in bytes { (low, high) = ((low + byte) % 65521, (high + low + byte) % 65521) }
    high << 16 | low
}

struct Image { width: Int, height: Int, pixels: Bytes }
type Point = (Int, Int)
impl Index<Point, Int> for Image {
    fn index(self, key: Point) -> Int { self.pixels[key.1 * self.width + key.0] }
}
impl SetIndex<Point, Int> for Image {
    fn set_index(self, key: Point, value: Int) { self.pixels[key.1 * self.width + key.0] = value }
}

struct Chunk { type: String, data: Bytes = Bytes::new() }

fn signature() -> Bytes {
    let bytes = Bytes::new()
    bytes.push_int(0x89504e470d0a1a0a, size: 8, big_endian: true)
    bytes
}

## A zlib stream of blocks that are stored as they are.
fn store(data: Bytes, block_size: Int = 0xffff) -> Bytes {
    let out = Bytes::from_list([0x78, 0x01])
    let blocks = data.iter().chunks(block_size).map(Bytes::from_list)
    for block in blocks {
        out.push(blocks.peek().is_none() as Int)
        out.push_int(block.len(), size: 2)
        out.push_int(!block.len(), size: 2, signed: true)
        out.extend(block)
    }
    out.push_int(adler32(data), size: 4, big_endian: true)
    out
}

fn encode(image: Image) -> Bytes {
    let header = Bytes::new()
    for side in [image.width, image.height] { header.push_int(side, size: 4, big_endian: true) }
    let rows = Bytes::new()
    for row in image.pixels.iter().chunks(size: image.width) { rows.extend(Bytes::from_list([0] + row)) }
    let chunks = [
        Chunk { type: "IHDR", data: header + Bytes::from_list([8, 0, 0, 0, 0]) },
        Chunk { type: "IDAT", data: store(rows, block_size: 7) },
        Chunk { type: "IEND" },
    ]
    let file = signature()
    for chunk in chunks {
        let body = chunk.type.to_bytes() + chunk.data
        file.push_int(chunk.data.len(), size: 4, big_endian: true)
        file.extend(body)
        file.push_int(crc32(body), size: 4, big_endian: true)
    }
    file
}

enum Damage { CutShort, Checksum { at: Int }, Name(String) }
impl From<String> for Damage { fn from(value: String) -> Self { Damage::Name(value) } }

fn chunks(file: Bytes) -> Iter<Result<Chunk, Damage>> {
    let mut at = signature().len()
    let take = |count: Int| {
        at += count
        if at <= file.len() { Ok(file[at - count..at]) } else { Err(Damage::CutShort) }
    }
    while at < file.len() {
        let body = take(4 + take(4)?.read_int(0, size: 4, big_endian: true))?
        let chunk = Chunk { type: body[..4].to_text()?, data: body[4..] }
        let is_whole = take(4)?.read_int(0, size: 4, big_endian: true) == crc32(body)
        yield if is_whole { Ok(chunk) } else { Err(Damage::Checksum { at: at - 4 }) }
    }
}

fn outline(file: Bytes) { print(chunks(file).map(|found| found.map(|chunk| chunk.type)).join(" ")) }

let image = Image { width: 3, height: 2, pixels: Bytes::filled(count: 6, byte: 16) }
image[(2, 0)] += 200
(image[(0, 1)], image[(2, 0)]) = (image[(2, 0)], 255)
let file = encode(image)
print(f"{file.len()} {crc32(file):08x} {file[file.len() - 4..].to_hex()}")
# out: 81 b6b9bcd3 ae426082
print(chunks(file).try_map(|found| found).map(|all| all[0].data.to_hex()))
# out: Ok("00000003000000020800000000")

outline(file[..50]) # out: Ok("IHDR") Err(CutShort)
file[20] ^= 1
outline(file) # out: Err(Checksum { at: 29 }) Ok("IDAT") Ok("IEND")
file[12] = 0xff
outline(file) # out: Err(Name("the bytes are not UTF-8 (byte 0xff at offset 0)"))

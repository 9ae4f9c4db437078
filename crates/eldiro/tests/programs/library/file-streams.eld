use std::fs::{self, File}
use std::path

let root = fs::temp_dir()?
let name = path::join(root, "f")
let complaint = |message: String| print(message.replace(name, "f"))

# An image whose header is filled in last.
let out = File::create(name)?
out.write("??\n")?
for shade in 0..100 { out.write_bytes(Bytes::filled(1000, shade))? }
out.write_bytes(Bytes::filled(100_000, 7))?
out.seek(0)?
out.write("P5")?
print(out) # out: <File>

# What is still held back is there for every reader.
print(fs::metadata(name)?.size) # out: 200003
let input = File::open(name)?
print(input.read_line()) # out: Ok(Some("P5"))
let sizes = []
let mut sum = 0
loop {
    let piece = input.read_bytes(70_000)?
    sizes.push(piece.len())
    if piece.is_empty() { break }
    sum += piece.iter().sum()
}
print((sizes, sum)) # out: ([70000, 70000, 60000, 0], 5650000)
input.seek(1002)?
print((input.read_bytes(0)?, input.read_bytes(2)?)) # out: (Bytes[], Bytes[0, 1])
input.seek(0)?
print(input.read_bytes(Int::MAX)? == fs::read_bytes(name)?) # out: true

# A reader at the end sees what is added later.
let log = File::append(name)?
log.write("one\ntwo\nthree")?
print(input.lines().take(2).to_list()) # out: ["one", "two"]
print((input.lines().to_list(), input.read_line())) # out: (["three"], Ok(None))

complaint(input.write("x").unwrap_err()) # out: cannot write `f`: it is open for reading
complaint(out.read_line().unwrap_err()) # out: cannot read `f`: it is open for writing
print((out.close(), out.close(), input.close())) # out: (Ok(()), Ok(()), Ok(()))
complaint(out.write("x").unwrap_err()) # out: cannot write `f`: it has been closed
complaint(input.read_bytes(1).unwrap_err()) # out: cannot read `f`: it has been closed
complaint(input.seek(0).unwrap_err()) # out: cannot seek in `f`: it has been closed

# Reading goes on after a bad line.
fs::write_bytes(name, Bytes::from_list([97, 10, 233, 10, 98]))?
let mixed = File::open(name)?
print(mixed.read_line()) # out: Ok(Some("a"))
complaint(mixed.read_line().unwrap_err().split(";")[0])
# out: cannot read `f`: it is not UTF-8 (byte 0xe9 at offset 0) on line 2
print(mixed.read_line()) # out: Ok(Some("b"))
mixed.seek(2)?
complaint(mixed.read_line().unwrap_err().split(";")[0])
# out: cannot read from offset 2 of `f`: it is not UTF-8 (byte 0xe9 at offset 0) on line 1
mixed.seek(2)?
print(mixed.read_line(lossy: true)) # out: Ok(Some("�"))

fs::remove_all(root)?
mixed.read_bytes(-1)? # runtime-error
# err: a number of bytes cannot be negative, but this one is -1

let out = Bytes::new()
out.push_int(0x0102, size: 2)
out.push_int(0x030405, size: 3, big_endian: true)
out.push_int(-2, size: 1, signed: true)
print(out.to_hex()) # out: 0201030405fe
print((out.read_int(0, 2), out.read_int(2, 3, big_endian: true), out.read_int(5, 1), out.read_int(5, 1, signed: true)))
# out: (258, 197637, 254, -2)

# The ends of every range come back, and writing changes no other byte.
for size in 1..=8 {
    let half = 1 << 8 * size - 1
    let cases = [(true, 0.wrapping_sub(half)), (true, half.wrapping_sub(1)), (true, -1), (false, 0), (false, half | half.wrapping_sub(1))]
    for (signed, value) in cases {
        for big_endian in [false, true] {
            let row = Bytes::filled(size + 2, 0x55)
            row.write_int(1, value, size, signed, big_endian)
            assert_eq((row[0], row.read_int(1, size, signed, big_endian), row[size + 1]), (0x55, value, 0x55))
        }
    }
}

let floats = Bytes::new()
floats.push_float(1.5, size: 4, big_endian: true)
floats.push_float(-0.1, size: 8)
print(floats.to_hex()) # out: 3fc000009a9999999999b9bf
print((floats.read_float(0, 4, big_endian: true), floats.read_float(4, 8))) # out: (1.5, -0.1)

# Four bytes take the nearest float that they can hold.
for x in [0.1, 1e300, -0.0, -Float::NAN] {
    floats.write_float(0, x, size: 4, big_endian: true)
    print((floats[..4].to_hex(), floats.read_float(0, size: 4, big_endian: true)))
}
# out: ("3dcccccd", 0.10000000149011612)
# out: ("7f800000", inf)
# out: ("80000000", -0.0)
# out: ("7fc00000", NaN)

# The input has a byte-order mark, both kinds of line break, and none at its end.
use std::io

print(List::generate(3, |_| io::read_line()))
# out: [Some("first"), Some(""), Some("née")]
print((io::read_all(), io::read_all(), io::read_line()))
# out: ("rest\r\nend", "", None)

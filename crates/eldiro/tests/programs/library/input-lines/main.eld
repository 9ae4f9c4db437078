use std::io

print(io::lines().take(2).to_list())
print(io::lines(lossy: true).next())
io::write_bytes(io::read_bytes())
print((io::lines().next(), io::read_bytes()))

use main
pub fn double() -> Int { main::size * 2 }

print(match 3 {
    0..=5 => "low"
    3 => "three" # warning
    _ => "high"
    9 => "nine" # warning
})
# out: low

//! Which hits of a breakpoint count: `5` is the fifth, `>= 5` all from it on, and `% 5` every fifth.

use std::str::FromStr;

#[derive(Clone, Copy)]
pub(super) struct HitCondition {
    compare: fn(u64, u64) -> bool,
    count: u64,
}

impl HitCondition {
    pub(super) fn holds(self, hits: u64) -> bool {
        (self.compare)(hits, self.count)
    }
}

impl FromStr for HitCondition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("a hit count is like `5`, `>= 5` or `% 5`, but this is `{text}`");
        let digits = text.find(|c: char| c.is_ascii_digit()).ok_or_else(wrong)?;
        let (operator, count) = text.split_at(digits);
        let compare: fn(u64, u64) -> bool = match operator.trim() {
            "" | "=" | "==" => |hits, count| hits == count,
            "<" => |hits, count| hits < count,
            "<=" => |hits, count| hits <= count,
            ">" => |hits, count| hits > count,
            ">=" => |hits, count| hits >= count,
            "%" => u64::is_multiple_of,
            _ => return Err(wrong()),
        };
        let count = count.trim().parse().map_err(|_| wrong())?;
        Ok(Self { compare, count })
    }
}

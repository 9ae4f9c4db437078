impl Int {
    ## The greatest `Int`.
    fn MAX() -> Int { 9223372036854775807 }

    ## The least `Int`.
    fn MIN() -> Int { -9223372036854775808 }

    ## The distance from zero. It overflows for `Int::MIN`.
    fn abs(self) -> Int { if self < 0 { -self } else { self } }

    ## Raises to a power, which may not be negative.
    fn pow(self, exponent: Int) -> Int {
        if exponent < 0 { panic(f"cannot raise an `Int` to the negative power {exponent}") }
        let mut product = 1
        let mut square = self
        let mut bits = exponent
        while bits > 1 {
            if bits & 1 == 1 { product *= square }
            square *= square
            bits >>= 1
        }
        if bits == 1 { product * square } else { product }
    }

    ## -1, 0 or 1, by the sign.
    fn signum(self) -> Int { (self > 0) as Int - (self < 0) as Int }

    ## The lesser of two numbers.
    fn min(self, other: Int) -> Int { min(self, other) }

    ## The greater of two numbers.
    fn max(self, other: Int) -> Int { max(self, other) }

    ## The nearest number from `low` to `high`. It is an error if `low > high`.
    fn clamp(self, low: Int, high: Int) -> Int {
        if low > high { panic(f"cannot clamp to the empty range from {low} to {high}") }
        min(max(self, low), high)
    }

    ## The quotient that goes with `rem_euclid`: `(-7).div_euclid(2)` is -4.
    fn div_euclid(self, divisor: Int) -> Int {
        let quotient = self / divisor
        if self % divisor < 0 { quotient - divisor.signum() } else { quotient }
    }

    ## The remainder that is never negative: `(-1).rem_euclid(5)` is 4.
    fn rem_euclid(self, divisor: Int) -> Int {
        let rest = self % divisor
        if rest >= 0 { return rest }
        if divisor < 0 { rest - divisor } else { rest + divisor }
    }

    ## The greatest common divisor, which is never negative. That of 0 and 0 is 0.
    fn gcd(self, other: Int) -> Int {
        let mut a = self
        let mut b = other
        while b != 0 { (a, b) = (b, a % b) }
        a.abs()
    }

    ## The sum, wrapping around on overflow.
    fn wrapping_add(self, other: Int) -> Int

    ## The difference, wrapping around on overflow.
    fn wrapping_sub(self, other: Int) -> Int

    ## The product, wrapping around on overflow.
    fn wrapping_mul(self, other: Int) -> Int

    ## The sum, or `None` on overflow.
    fn checked_add(self, other: Int) -> Option<Int> {
        let sum = self.wrapping_add(other)
        if (self ^ sum) & (other ^ sum) < 0 { None } else { Some(sum) }
    }

    ## The difference, or `None` on overflow.
    fn checked_sub(self, other: Int) -> Option<Int> {
        let difference = self.wrapping_sub(other)
        if (self ^ other) & (self ^ difference) < 0 { None } else { Some(difference) }
    }

    ## The product, or `None` on overflow.
    fn checked_mul(self, other: Int) -> Option<Int> {
        if self == -1 { return 0.checked_sub(other) }
        let product = self.wrapping_mul(other)
        if self == 0 || product / self == other { Some(product) } else { None }
    }

    ## How many of the 64 bits are set.
    fn count_ones(self) -> Int

    ## How many of the 64 bits are above the highest one that is set.
    fn leading_zeros(self) -> Int

    ## How many of the 64 bits are below the lowest one that is set.
    fn trailing_zeros(self) -> Int

    ## Like `>>`, but it shifts in zeros whatever the sign. The count must be from 0 to 63.
    fn shift_right_unsigned(self, count: Int) -> Int

    ## Moves the 64 bits left, and brings those that leave in at the right. Any count will do.
    fn rotate_left(self, count: Int) -> Int

    ## Moves the 64 bits right, and brings those that leave in at the left. Any count will do.
    fn rotate_right(self, count: Int) -> Int { self.rotate_left(0.wrapping_sub(count)) }

    fn _text(self) -> String
    fn _format(
        self,
        fill: Char,
        align: Char,
        plus: Bool,
        alternate: Bool,
        zero: Bool,
        width: Int,
        precision: Option<Int>,
        style: Char,
    ) -> String
}

impl _Number for Int { fn _from_int(n: Int) -> Int { n } }

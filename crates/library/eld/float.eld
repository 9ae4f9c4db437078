impl Float {
    ## The ratio of a circle's circumference to its diameter.
    fn PI() -> Float { 3.141592653589793 }

    ## The base of natural logarithms.
    fn E() -> Float { 2.718281828459045 }

    ## The greatest finite `Float`.
    fn MAX() -> Float { 1.7976931348623157e308 }

    ## The step from 1.0 to the next `Float`.
    fn EPSILON() -> Float { 2.220446049250313e-16 }

    ## Positive infinity.
    fn INFINITY() -> Float { 1.0 / 0.0 }

    ## Not a number. It is not equal to itself: test for it with `is_nan`.
    fn NAN() -> Float { 0.0 / 0.0 }

    ## The distance from zero.
    fn abs(self) -> Float

    ## -1.0, 0.0 or 1.0, by the sign, and NaN for NaN.
    fn signum(self) -> Float {
        if self > 0.0 { return 1.0 }
        if self < 0.0 { -1.0 } else { self.abs() }
    }

    ## The square root, or NaN for a negative number.
    fn sqrt(self) -> Float

    ## The cube root.
    fn cbrt(self) -> Float

    ## The distance of the point `(self, other)` from the origin, with no overflow on the way.
    fn hypot(self, other: Float) -> Float

    ## Raises to a power.
    fn pow(self, exponent: Float) -> Float

    ## Rounds down.
    fn floor(self) -> Float

    ## Rounds up.
    fn ceil(self) -> Float

    ## Rounds to the nearest whole number, and halves away from zero.
    fn round(self) -> Float

    ## Rounds towards zero.
    fn trunc(self) -> Float

    ## The sine of an angle in radians.
    fn sin(self) -> Float

    ## The cosine of an angle in radians.
    fn cos(self) -> Float

    ## The tangent of an angle in radians.
    fn tan(self) -> Float

    ## The angle in radians that has this sine, or NaN unless it is from -1.0 to 1.0.
    fn asin(self) -> Float

    ## The angle in radians that has this cosine, or NaN unless it is from -1.0 to 1.0.
    fn acos(self) -> Float

    ## The angle in radians that has this tangent.
    fn atan(self) -> Float

    ## The angle in radians of the point `(x, self)`.
    fn atan2(self, x: Float) -> Float

    ## The hyperbolic sine.
    fn sinh(self) -> Float

    ## The hyperbolic cosine.
    fn cosh(self) -> Float

    ## The hyperbolic tangent.
    fn tanh(self) -> Float

    ## `Float::E` to this power.
    fn exp(self) -> Float

    ## The natural logarithm.
    fn ln(self) -> Float

    ## The logarithm to base 2.
    fn log2(self) -> Float

    ## The logarithm to base 10.
    fn log10(self) -> Float

    ## The lesser of two numbers, where NaN is the greatest.
    fn min(self, other: Float) -> Float { min(self, other) }

    ## The greater of two numbers, where NaN is the greatest.
    fn max(self, other: Float) -> Float { max(self, other) }

    ## The nearest number from `low` to `high`. It is an error unless `low <= high`.
    fn clamp(self, low: Float, high: Float) -> Float {
        if !(low <= high) { panic(f"cannot clamp to the empty range from {low} to {high}") }
        if self < low { return low }
        if self > high { high } else { self }
    }

    ## Whether this is NaN.
    fn is_nan(self) -> Bool { self != self }

    ## Whether this is neither infinite nor NaN.
    fn is_finite(self) -> Bool { self.abs() < Float::INFINITY }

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

impl _Number for Float { fn _from_int(n: Int) -> Float { n as Float } }

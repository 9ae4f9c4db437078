## A source of random numbers (SplitMix64), unfit for secrets.
pub struct Rng { _state: Int }

impl Rng {
    ## A source that gives the same numbers for the same seed, on every machine.
    fn new(seed: Int) -> Rng { Rng { _state: seed } }

    ## A source that differs from run to run.
    fn from_entropy() -> Rng { Rng::new(_entropy()) }

    ## A number of the range, each as likely as the others. An empty range is an error.
    fn int(self, range: Range) -> Int {
        if range.is_empty() { panic(f"cannot pick a number from the empty range {range}") }
        # The span is unsigned: it is negative when it is 2⁶³ or more.
        let span = range._last().wrapping_sub(range._start())
        let mask = if span == 0 { 0 } else { (-1).shift_right_unsigned(span.leading_zeros()) }
        # Drawing again, unlike `%`, favours no number.
        loop {
            let offset = self._next() & mask
            if offset ^ Int::MIN <= span ^ Int::MIN { return range._start().wrapping_add(offset) }
        }
    }

    ## A number from 0.0 up to, but not including, 1.0.
    fn float(self) -> Float { self._next().shift_right_unsigned(11) as Float / (1 << 53) as Float }

    ## Puts a list in a random order, in place.
    fn shuffle<T>(self, items: List<T>) {
        for index in 1..items.len() { items.swap(index, self.int(0..=index)) }
    }

    fn _next(self) -> Int {
        self._state = self._state.wrapping_add(0x9e3779b97f4a7c15)
        let a =
            (self._state ^ self._state.shift_right_unsigned(30)).wrapping_mul(0xbf58476d1ce4e5b9)
        let b = (a ^ a.shift_right_unsigned(27)).wrapping_mul(0x94d049bb133111eb)
        b ^ b.shift_right_unsigned(31)
    }
}

impl Display for Rng {
    fn to_string(self) -> String { "<Rng>" }
}

fn _entropy() -> Int

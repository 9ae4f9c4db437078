impl Range {
    ## How many numbers it holds.
    fn len(self) -> Int { if self.is_empty() { 0 } else { self._last() - self._start() + 1 } }

    ## Whether it holds no numbers.
    fn is_empty(self) -> Bool {
        if self._is_inclusive() {
            self._start() > self._end()
        } else {
            self._start() >= self._end()
        }
    }

    ## Whether it holds `n`.
    fn contains(self, n: Int) -> Bool {
        n >= self._start() && (n < self._end() || (self._is_inclusive() && n == self._end()))
    }

    ## The numbers, one at a time.
    fn iter(self) -> Iter<Int> {
        # Once the kind of range is known, each turn has only one of the two tests.
        if self._is_inclusive() && self.is_empty() { return }
        let mut n = self._start()
        while self._is_inclusive() || n < self._end() {
            yield n
            if n >= self._end() { return }
            n += 1
        }
    }

    ## The numbers, from first to last.
    fn to_list(self) -> List<Int> { self.map(|n| n) }

    ## The numbers, from last to first. A `for` over this builds no list.
    fn rev(self) -> List<Int> {
        let last = if self._is_inclusive() { self._end() } else { self._end().wrapping_sub(1) }
        List::generate(self.len(), |index| last.wrapping_sub(index))
    }

    ## The first number and every `step`th after it. A `for` over this builds no list.
    fn step_by(self, step: Int) -> List<Int> {
        Range::_check_step(step)
        let numbers: List<Int> = []
        let mut n = self._start()
        while self.contains(n) {
            numbers.push(n)
            if n > Int::MAX - step { break }
            n += step
        }
        numbers
    }

    ## What `f` returns for each number.
    fn map<U>(self, f: fn(Int) -> U) -> List<U> {
        let results: List<U> = List::_with_capacity(self.len())
        for n in self { results.push(f(n)) }
        results
    }

    ## The numbers that pass the test.
    fn filter(self, test: fn(Int) -> Bool) -> List<Int> {
        let kept: List<Int> = []
        for n in self {
            if test(n) { kept.push(n) }
        }
        kept
    }

    ## Combines the numbers from the left: `f` takes the value so far and the next number.
    fn fold<A>(self, initial: A, f: fn(A, Int) -> A) -> A {
        let mut value = initial
        for n in self { value = f(value, n) }
        value
    }

    ## The sum of the numbers.
    fn sum(self) -> Int {
        let mut sum = 0
        for n in self { sum += n }
        sum
    }

    ## Whether some number passes the test.
    fn any(self, test: fn(Int) -> Bool) -> Bool {
        for n in self {
            if test(n) { return true }
        }
        false
    }

    ## Whether every number passes the test.
    fn all(self, test: fn(Int) -> Bool) -> Bool {
        for n in self {
            if !test(n) { return false }
        }
        true
    }

    # The last number of a range that is not empty.
    fn _last(self) -> Int { if self._is_inclusive() { self._end() } else { self._end() - 1 } }

    # `(high - low) % step`, which tells a `for` where to stop. The difference could overflow.
    fn _left_over(low: Int, high: Int, step: Int) -> Int {
        Range::_check_step(step)
        (high.rem_euclid(step) - low.rem_euclid(step)).rem_euclid(step)
    }

    fn _check_step(step: Int) {
        if step <= 0 { panic(f"the step of `step_by` must be positive, but it is {step}") }
    }

    fn _show(self, out: List<String>) {
        out.push(self._start()._text())
        out.push(if self._is_inclusive() { "..=" } else { ".." })
        out.push(self._end()._text())
    }

    fn _start(self) -> Int
    fn _end(self) -> Int
    fn _is_inclusive(self) -> Bool
}

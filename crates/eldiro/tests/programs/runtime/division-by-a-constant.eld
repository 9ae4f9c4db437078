# A constant divisor is turned into a multiplication where the dividend is small enough.
fn by_constants(n: Int) -> List<Int> { [n / 2, n % 2, n / 7, n % 7, n / 4294967295, n % 4294967295] }

fn by_variables(n: Int, divisors: List<Int>) -> List<Int> { divisors.flat_map(|d| [n / d, n % d]) }

for n in [0, 6, 7, -1, -7, 4294967294, 4294967295, 4294967296, Int::MAX, Int::MIN] {
    assert_eq(by_constants(n), by_variables(n, [2, 7, 4294967295]))
}
print(by_constants(-15)) # out: [-7, -1, -2, -1, 0, -15]

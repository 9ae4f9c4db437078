# A chain that is fused jumps over what it skips. One that goes through a frame takes every element.
fn framed<T>(items: Iter<T>) -> Iter<T> { [items][0] }

fn compare(start: Int, end: Int, skip: Int, step: Int) {
    let expected = framed((start..end).iter()).skip(skip).step_by(step).to_list()
    let xs = (start..end).to_list()
    assert_eq((start..end).iter().skip(skip).step_by(step).to_list(), expected)
    assert_eq(xs.iter().skip(skip).step_by(step).to_list(), expected)
    assert_eq(xs.iter().zip(xs.iter().skip(skip).step_by(step)).map(|(_, x)| x).to_list(), expected)
    if end > start {
        assert_eq((start..=end - 1).iter().skip(skip).step_by(step).to_list(), expected)
    }

    # What is left of the source shows how much has been taken from it.
    let (source, twin) = (xs.iter(), framed(xs.iter()))
    assert_eq(source.step_by(step).take(2).count(), twin.step_by(step).take(2).count())
    assert_eq(source.skip(skip).next(), twin.skip(skip).next())
    assert_eq(source.to_list(), twin.to_list())
}

for (start, end) in [(0, 0), (5, 2), (-3, 4), (Int::MAX - 5, Int::MAX), (Int::MIN, Int::MIN + 5)] {
    for skip in [0, 1, 4, 7, Int::MAX] {
        for step in [1, 2, 3, 7, Int::MAX] { compare(start, end, skip, step) }
    }
}

# The jump is made after the body, which may have changed the list.
fn growing(xs: List<Int>) -> List<Int> {
    xs.iter().step_by(3).map(|x| {
        if x < 20 { xs.extend([x + 10, x + 11]) }
        x
    }).to_list()
}
print(growing([0, 1]))  # out: [0, 11]

# A loop of the same form is left alone if its counters are read afterwards.
fn by_hand(xs: List<Int>, mut left: Int) -> (Int, Int, Int) {
    let (mut at, mut sum) = (0, xs.iter().count())
    while at < xs.len() {
        at += 1
        if left > 0 { left -= 1 } else { sum += at }
    }
    (at, left, sum)
}
print([9, 1].map(|left| by_hand([1, 2, 3], left)))  # out: [(3, 6, 3), (3, 0, 8)]

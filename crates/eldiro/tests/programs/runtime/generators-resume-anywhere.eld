# Each is consumed in three ways: by a loop that it is fused with, as a state machine in the consumer's
# locals, and through its frame.
fn through_frame<T>(items: Iter<T>) -> List<T> { [items][0].to_list() }

enum Shape { Dot, Line(Int), Box { width: Int, name: String } }

fn parts(shapes: List<Shape>) -> Iter<String> {
    'shapes: for shape in shapes {
        match shape {
            Shape::Dot => yield "dot",
            Shape::Line(length) if { yield "guard"; length > 1 } => {
                for at in 0..length {
                    if at == 2 { continue 'shapes }
                    yield f"line {at}"
                }
            }
            Shape::Line(_) => break,
            Shape::Box { width, name } => yield name.repeat({ yield name; width }),
        }
        yield "next"
    }
    yield "end"
}

let shapes = [Shape::Dot, Shape::Line(5), Shape::Box { width: 2, name: "b" }, Shape::Line(1), Shape::Dot]
let expected = through_frame(parts(shapes))
print(expected.join(","))  # out: dot,next,guard,line 0,line 1,b,bb,next,guard,end
assert_eq(parts(shapes).to_list(), expected)
assert_eq(expected.iter().zip(parts(shapes)).map(|(_, part)| part).to_list(), expected)

fn mixed(mut x: Float, (tag, words): (Char, List<String>)) -> Iter<(Float, String)> {
    let found = loop {
        x /= 2.0
        if let Some(word) = words.pop() && { yield (x, word); x > 1.0 } { continue }
        break f"{tag}{words.len()}"
    }
    let row = [found, { yield (x, "inside"); "second" }]
    yield (x, row.join("+"))
}

let halves = through_frame(mixed(8.0, ('t', ["a", "b", "c", "d"])))
print(halves)  # out: [(4.0, "d"), (2.0, "c"), (1.0, "b"), (1.0, "inside"), (1.0, "t1+second")]
assert_eq(mixed(8.0, ('t', ["a", "b", "c", "d"])).to_list(), halves)
assert_eq(halves.iter().zip(mixed(8.0, ('t', ["a", "b", "c", "d"]))).count(|(a, b)| a == b), 5)

# A closure that yields shares the variables around it, and may call itself.
fn permutations(items: List<Int>) -> (List<List<Int>>, Int) {
    let mut swaps = 0
    let fn from(start: Int) -> Iter<List<Int>> {
        if start == items.len() { yield items.copy() }
        for at in start..items.len() {
            items.swap(start, at)
            swaps += 1
            for found in from(start + 1) { yield found }
            items.swap(start, at)
        }
    }
    (from(0).take(3).to_list(), swaps)
}
print(permutations([1, 2, 3]))  # out: ([[1, 2, 3], [1, 3, 2], [2, 1, 3]], 8)

# An item of many words is a record, and one of none is nothing.
fn wide(n: Int) -> Iter<(Int, Int, Int, Int, Int, Int, Int, Int, String)> {
    for i in 0..n { yield (i, 1, 2, 3, 4, 5, 6, 7, f"{i}") }
}
fn ticks(n: Int) -> Iter<()> { for _ in 0..n { yield () } }
print((through_frame(wide(2))[1].8, through_frame(ticks(2))))  # out: ("1", [(), ()])

# An iterator of one type can be in the same words of an enum as one of another.
enum Source { Whole(Iter<Int>), Real(Iter<Float>) }
let total = match Source::Whole((1..4).iter()) {
    Source::Whole(numbers) => numbers.sum() as Float,
    Source::Real(numbers) => numbers.sum(),
}
print(total)  # out: 6.0

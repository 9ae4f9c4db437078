# A stable sort of a list that the program cannot reach, which it uses up. No index depends on `less`
# being consistent, and a failure in `less` leaves the program's own list as it was.
#
# The list is cut into a power of two of pieces, whose lengths differ by at most one. Two runs are
# merged as soon as both are sorted, while they are still in the cache. Each level of merging copies
# from one of two lists to the other.
pub fn _merge_sort<T>(items: List<T>, less: fn(T, T) -> Bool) -> List<T> {
    let len = items.len()
    let mut levels = 0
    while len > 4 << levels { levels += 1 }
    let spare = if levels == 0 { items } else { items.copy() }
    let mut end = 0
    for piece in 1..=(1 << levels) {
        let start = end
        end = (piece * len) >> levels
        _insertion_sort(items, start, end, less)
        let (mut from, mut to) = (items, spare)
        let mut width = 1
        while piece & width == 0 {
            let start = ((piece - 2 * width) * len) >> levels
            let middle = ((piece - width) * len) >> levels
            _merge(from, to, start, middle, end, less)
            (from, to) = (to, from)
            width *= 2
        }
    }
    if levels & 1 == 0 { items } else { spare }
}

fn _insertion_sort<T>(items: List<T>, start: Int, end: Int, less: fn(T, T) -> Bool) {
    for index in start + 1..end {
        let item = items._get(index)
        let mut hole = index
        while hole > start && less(item, items._get(hole - 1)) {
            items._set(hole, items._get(hole - 1))
            hole -= 1
        }
        items._set(hole, item)
    }
}

# Merges two runs whose lengths differ by at most one, from both ends at once, as quadsort does.
# Neither run can be used up before the ends meet, so the loop does not test for that. It chooses by
# arithmetic, since a processor would guess a branch wrong half of the time.
fn _merge<T>(
    from: List<T>,
    to: List<T>,
    start: Int,
    middle: Int,
    end: Int,
    less: fn(T, T) -> Bool,
) {
    let (mut front, mut back) = (start, end - 1)
    let (mut left, mut last_left) = (start, middle - 1)
    let (mut right, mut last_right) = (middle, end - 1)
    if end - start < 16 || less(from._get(right), from._get(last_left)) {
        while front < back {
            let takes_right = if less(from._get(right), from._get(left)) { 1 } else { 0 }
            to._set(front, from._get(left ^ ((left ^ right) & -takes_right)))
            left = left.wrapping_add(1).wrapping_sub(takes_right)
            right = right.wrapping_add(takes_right)
            front += 1

            let takes_left = if less(from._get(last_right), from._get(last_left)) { 1 } else { 0 }
            to._set(back, from._get(last_right ^ ((last_right ^ last_left) & -takes_left)))
            last_left = last_left.wrapping_sub(takes_left)
            last_right = last_right.wrapping_sub(1).wrapping_add(takes_left)
            back = back.wrapping_sub(1)
        }
        if left > last_left + 1 || right > last_right + 1 {
            # Both ends took one element, so `less` contradicts itself, and any order will do.
            (front, back, left) = (start, end - 1, start)
        } else if left > last_left {
            left = right
        }
    }
    # What is left is in order: the middle element, or all of them.
    while front <= back {
        to._set(front, from._get(left))
        front += 1
        left += 1
    }
}

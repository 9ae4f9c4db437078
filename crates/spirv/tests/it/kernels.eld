# Each of these takes any input, and is compared with the VM wherever the VM does not fail.

fn collatz(seed: Int) -> Int {
    let mut n = (seed & 0xfffff) + 1
    let mut steps = 0
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }
        steps += 1
    }
    steps
}

fn quotient(a: Int, b: Int) -> Int { a / b }

fn remainder(a: Int, b: Int) -> Int { a % b }

fn by_constants(a: Int) -> Int { a / 8 ^ a % 8 ^ a / -7 ^ a % -7 ^ a / 1000 ^ a % 4294967296 }

fn bits(a: Int, b: Int) -> Int {
    if b.count_ones() <= 2 { return a }
    (a << (b & 63)) ^ (a >> (b & 63)) ^ !b & a | a.count_ones() ^ a.wrapping_mul(b)
}

fn bit_methods(a: Int, b: Int) -> Int {
    let zeros = a.leading_zeros() * 100 + b.trailing_zeros()
    zeros ^ a.rotate_left(b) ^ b.rotate_right(a & 127) ^ a.shift_right_unsigned(b & 63)
}

fn divisors(a: Int, b: Int) -> Int { a.div_euclid(b) ^ a.gcd(b) }

fn sign(x: Float) -> Float { x.signum() * Float::EPSILON }

fn int_methods(a: Int, b: Int) -> Int {
    let checked = a.checked_mul(b).unwrap_or(1) ^ a.checked_add(b).unwrap_or(2)
    checked ^ a.rem_euclid(b) ^ a.signum() ^ (a % 50).pow(b & 7) ^ a.clamp(-9, 9) ^ max(a, b).abs()
}

fn nested_exits(a: Int, b: Int) -> Int {
    let mut total = 0
    for i in 0..(a & 15) {
        if i == 3 { continue }
        let mut j = 0
        let found = loop {
            j += 1
            if j > 9 { break -1 }
            for k in (0..j).rev() {
                if (i + j + k) % 5 == b & 3 { continue }
                if i * j * k == (b & 255) + 1 { return -total }
                if k < i - 6 { break }
                total += k
            }
            if total % 17 == 16 { break j }
        }
        if found == 7 { break }
        total += found
    }
    total
}

fn stepped(a: Int, b: Int) -> Int {
    let mut total = 0
    for i in (a % 20..=b % 40).step_by((a & 3) + 1) { total = total * 3 % 1009 + i }
    let mut next = Some(b & 31)
    while let Some(n) = next {
        total += n
        next = if n > 0 { Some(n / 2) } else { None }
    }
    total + (0..a % 9).sum()
}

fn is_prime(seed: Int) -> Bool {
    let n = seed & 0xffff
    let mut divisor = 2
    while divisor * divisor <= n {
        if n % divisor == 0 { return false }
        divisor += 1
    }
    n >= 2
}

fn logic(p: Bool, q: Bool, x: Float, y: Float) -> Bool {
    if p { x < y || q && x != x } else { !(x >= y) == q || x == y }
}

enum Shape { Dot, Circle(Float), Rect { w: Int, h: Int } }

fn shape(n: Int, x: Float) -> Shape {
    match n % 12 {
        0 | -1 => Shape::Dot
        1..=4 => Shape::Circle(x)
        other if other < -5 => Shape::Rect { w: other, h: 2 }
        other => Shape::Rect { w: 3, h: other }
    }
}

fn matching(n: Int, x: Float, flag: Bool) -> Float {
    match (shape(n, x), flag) {
        (Shape::Circle(r), true) if r > 1.0 => Float::PI * r * r
        (Shape::Circle(r), _) => r
        (Shape::Rect { w: 3, h }, false) => h as Float
        (Shape::Rect { w, h }, _) => (w * h) as Float
        (Shape::Dot, _) => -1.0
    }
}

struct Vec3 { x: Float, y: Float, z: Float }
struct Ray { from: Vec3, along: Vec3 }

impl Add for Vec3 {
    fn add(self, other: Self) -> Self {
        Vec3 { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Vec3 {
    fn scaled(self, k: Float) -> Self { Vec3 { x: self.x * k, y: self.y * k, z: self.z * k } }

    fn length(self) -> Float { (self.x * self.x + self.y * self.y + self.z * self.z).sqrt() }
}

impl Ray {
    fn advance(self, distance: Float) { self.from = self.from + self.along.scaled(distance) }
}

fn march(ray: Ray) -> Option<Vec3> {
    for _ in 0..24 {
        let distance = ray.from.length() - 2.0
        if distance < 0.001 { return Some(ray.from) }
        ray.advance(distance)
    }
    None
}

fn ray_marching(x: Float, y: Float) -> Float {
    let aim = Vec3 { x: x / 4.0, y: y / 4.0, z: 1.0 }
    let ray = Ray { from: Vec3 { x: 0.0, y: 0.0, z: -3.0 }, along: aim.scaled(1.0 / aim.length()) }
    match march(ray) {
        Some(hit) => hit.z
        None => ray.from.x
    }
}

struct Countdown { left: Int }

impl Countdown {
    fn next(self) -> Option<Int> {
        self.left -= 1
        if self.left < 0 { None } else { Some(self.left) }
    }
}

fn own_iterator(n: Int) -> Int {
    let counter = Countdown { left: n % 30 }
    let mut total = 0
    for i in counter {
        if total > 200 { break }
        total += i
    }
    total * 100 + counter.left
}

let SIDE = 12
let AREA = SIDE * SIDE
let (LOW, HIGH) = (-1.5, 2.0.sqrt())
let ORIGIN = (gcd(AREA, 90), 0.25)

fn gcd(a: Int, b: Int) -> Int {
    let mut pair = (a, b)
    while pair.1 != 0 { pair = (pair.1, pair.0 % pair.1) }
    pair.0
}

fn constants(n: Int, x: Float) -> Float {
    (gcd(n, AREA) + ORIGIN.0) as Float * x.clamp(LOW, HIGH) + ORIGIN.1
}

fn square<T: Mul>(x: T) -> T { x * x }

fn ordered<T: Ord>(a: T, b: T) -> (T, T) { if b < a { (b, a) } else { (a, b) } }

fn half(n: Int) -> Option<Int> { if n % 2 == 0 { Some(n / 2) } else { None } }

fn quarter(n: Int) -> Option<Int> { half(half(n)?) }

fn generics(n: Int, x: Float) -> Float {
    let (least, _) = ordered((n % 3, x), (1, square(x)))
    square(least.0 + quarter(n % 100).unwrap_or(7)) as Float + min(least.1, 0.5)
}

fn uncontracted(x: Float, y: Float, z: Float) -> Float { x * y + z - (x + y - x) / z }

fn float_remainder(x: Float, y: Float) -> Float { x % y }

fn rounding(x: Float, how: Int) -> Float {
    match how & 7 {
        0 => x.floor()
        1 => x.ceil()
        2 => x.trunc()
        3 => x.abs()
        4 => x.sqrt()
        5 => -x
        _ => x.round()
    }
}

fn to_int(x: Float) -> Int { x as Int }

fn to_float(n: Int, flag: Bool) -> Float { n as Float + (flag as Int + 'a' as Int) as Float }

fn zeros(x: Float, how: Int) -> Float {
    let mut first = 1.0
    for i in 0..1 { first = i as Float * x }
    match how & 7 {
        0 => 0.0 + x
        1 => 0.0 * x
        2 => 0.0 / x
        3 => x / 0.0
        4 => 0.0 - x
        5 => x - x
        6 => x * -0.0
        _ => first
    }
}

struct Ball { centre: Vec3, radius: Float }
enum Solid { Round(Ball), Flat { normal: Vec3, height: Float }, Pair(Ball, Ball) }

let UP = Vec3 { x: 0.0, y: 1.0, z: 0.0 }
let SUN = Ball { centre: UP.scaled(3.0), radius: 0.5 }
let GROUND = Solid::Flat { normal: UP, height: -1.0 }

fn distance(solid: Solid, to: Vec3) -> Float {
    match solid {
        Solid::Round(ball) => (to + ball.centre.scaled(-1.0)).length() - ball.radius
        Solid::Flat { normal, height } => normal.y * to.y - height
        Solid::Pair(a, b) => min(a.radius, b.radius) + to.length()
    }
}

fn scene(x: Float, y: Float, n: Int) -> Float {
    let point = Vec3 { x, y, z: 0.0 }
    let own = Ball { centre: point, radius: 0.5 }
    let mut solid = GROUND
    for i in 0..n % 4 { solid = if i == 1 { Solid::Pair(SUN, own) } else { Solid::Round(SUN) } }
    if point == UP || solid == Solid::Pair(SUN, SUN) { return -1.0 }
    distance(solid, point)
}

fn dot(a: (Int, Int, Int), b: (Int, Int, Int)) -> Int { (a.0 * b.0 + a.1 * b.1 + a.2 * b.2) % 1009 }

fn matrices(a: Int, n: Int) -> Int {
    let mut m = ((1, a % 9, 0), (0, 1, 2), (3, 0, 1))
    for _ in 0..n % 8 {
        let (x, y, z) = m
        let row = (dot(x, y), dot(y, z), dot(z, x))
        m = if row.0 % 2 == 0 { (y, z, row) } else { (row, x, y) }
    }
    dot(m.0, m.2) + (m.0 == m.1) as Int
}

struct Particle { path: Ray, before: Ray, start: Ray, bounces: Int }

fn launch(along: Vec3) -> Particle {
    Particle {
        path: Ray { from: UP, along },
        before: Ray { from: UP, along },
        start: Ray { from: UP, along },
        bounces: 0,
    }
}

fn particles(x: Float, y: Float) -> Float {
    let particle = launch(Vec3 { x, y, z: 0.0 })
    for _ in 0..10 {
        particle.before.from = particle.path.from
        particle.path.advance(0.5)
        if particle.path.from.y < 0.0 {
            particle.path.along = particle.path.along.scaled(-0.5)
            particle.bounces += 1
        }
    }
    particle.before.from.x + particle.start.from.y + particle.bounces as Float
}

fn labels(a: Int, b: Int) -> Int {
    let mut total = 0
    let found = 'search: loop {
        'rows: for row in 0..a & 7 {
            for column in 0..b & 7 {
                if column > row { continue 'rows }
                if row * column == 12 { break 'search row }
                total += column
            }
        }
        break -1
    }
    total * 10 + found
}

fn halved(n: Int) -> Option<Int> { if n % 2 == 0 { Some(n / 2) } else { None } }

fn let_chains(a: Int, b: Int) -> Int {
    let mut n = a & 0xffff
    while let Some(half) = halved(n) && half > 0 { n = half }
    if let Some(x) = halved(a) && x > 0 && let Some(y) = halved(b) { x ^ y } else { n }
}

type Pair<T> = (T, T)

fn swaps(a: Int, n: Int) -> Int {
    let first: Pair<Int> = (a & 255, 1)
    let (mut x, mut y) = first
    for _ in 0..n & 15 { (x, y) = (y, x + y) }
    (_, y) = (y, x ^ y)
    y ^ 0xcbf29ce484222325
}

struct Lens { zoom: Int = 2, shift: Int = 0 }

fn through(n: Int, lens: Lens = Lens {}, limit: Int = 1000) -> Int {
    (n * lens.zoom + lens.shift) % limit
}

fn named_arguments(a: Int, b: Int) -> Int {
    let lens = Lens { shift: b & 63 }
    through(a & 1023) + through(b & 1023, limit: 7, lens: Lens { zoom: 5, ..lens })
}

struct Span { low: Float, high: Float }

impl Mul<Float> for Span {
    fn mul(self, by: Float) -> Span { Span { low: self.low * by, high: self.high * by } }
}

impl Mul<Span> for Float {
    fn mul(self, span: Span) -> Span { span * self }
}

impl Index<Bool, Float> for Span {
    fn index(self, is_high: Bool) -> Float { if is_high { self.high } else { self.low } }
}

fn mixed_operators(x: Float, y: Float) -> Float {
    let mut span = 0.5 * Span { low: x, high: y }
    span *= 3.0
    span[x < y]
}

fn chains(a: Int, b: Int) -> Int {
    let (n, k) = (a & 31, b & 7)
    let squares = (0..n).iter().filter(|i| i % 3 != k).map(|i| i * i + k + n).sum()
    let pairs = (0..n).iter().zip((k..=20).iter().step_by(2)).map(|(i, j)| i * j).max()
    let nested = (0..k).iter().flat_map(|i| (i..n).iter().take(3)).chain((1..k).iter()).count()
    squares + pairs.unwrap_or(-1) + nested
}

fn hailstones(mut n: Int) -> Iter<Int> {
    while n != 1 {
        yield n
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }
    }
    yield 1
}

fn generators(a: Int, b: Int) -> Int {
    let other = hailstones((b & 255) + 1)
    let mut total = other.next().unwrap_or(0)
    for (at, n) in hailstones((a & 255) + 1).enumerate() {
        if n % 5 == 0 { total += other.next().unwrap_or(at) }
    }
    total + other.peek().unwrap_or(0) + other.take(2).sum() + other.skip(1).count()
}

let LIMIT = 100

## The number of steps after which the point leaves the circle of radius 2, or `LIMIT`.
fn escape(re: Float, im: Float) -> Int {
    let mut z = (0.0, 0.0)
    for step in 0..LIMIT {
        let (x, y) = z
        if x * x + y * y > 4.0 { return step }
        z = (x * x - y * y + re, 2.0 * x * y + im)
    }
    LIMIT
}

struct Row { tags: Option<List<Int>> }
fn load<T: Data>() -> List<T> {
    std::csv::decode("").unwrap() # compile-error
}
let _rows: List<Row> = load()
# err: its field `tags` is `Option<List<Int>>`

struct Board {
    size: usize,
    columns: Vec<bool>,
    rising: Vec<bool>,
    falling: Vec<bool>,
}

impl Board {
    fn is_free(&self, row: usize, column: usize) -> bool {
        !self.columns[column]
            && !self.rising[row + column]
            && !self.falling[row + self.size - column]
    }

    fn mark(&mut self, row: usize, column: usize, is_taken: bool) {
        self.columns[column] = is_taken;
        self.rising[row + column] = is_taken;
        self.falling[row + self.size - column] = is_taken;
    }

    fn solutions(&mut self, row: usize) -> i64 {
        if row == self.size {
            return 1;
        }
        let mut count = 0;
        for column in 0..self.size {
            if self.is_free(row, column) {
                self.mark(row, column, true);
                count += self.solutions(row + 1);
                self.mark(row, column, false);
            }
        }
        count
    }
}

fn main() {
    let size = std::hint::black_box(12);
    let line = || vec![false; 2 * size];
    let mut board = Board { size, columns: line(), rising: line(), falling: line() };
    println!("{}", board.solutions(0));
}

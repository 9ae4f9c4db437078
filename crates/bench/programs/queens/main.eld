# Backtracking: every way to place twelve queens.

struct Board { size: Int, columns: List<Bool>, rising: List<Bool>, falling: List<Bool> }

impl Board {
    fn is_free(self, row: Int, column: Int) -> Bool {
        !self.columns[column]
            && !self.rising[row + column]
            && !self.falling[row - column + self.size]
    }

    fn mark(self, row: Int, column: Int, is_taken: Bool) {
        self.columns[column] = is_taken
        self.rising[row + column] = is_taken
        self.falling[row - column + self.size] = is_taken
    }

    fn solutions(self, row: Int) -> Int {
        if row == self.size { return 1 }
        let mut count = 0
        for column in 0..self.size {
            if self.is_free(row, column) {
                self.mark(row, column, true)
                count += self.solutions(row + 1)
                self.mark(row, column, false)
            }
        }
        count
    }
}

fn run(size: Int) {
    let line = || List::filled(2 * size, false)
    let board = Board { size, columns: line(), rising: line(), falling: line() }
    print(board.solutions(0))
}

run(12)

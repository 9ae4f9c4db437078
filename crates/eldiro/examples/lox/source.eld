# Places in a Lox program, and what is wrong at them.

## A word of the program, such as a name or an operator, with its line.
pub struct Word { text: String, line: Int }

## An error that is found before the program runs.
pub struct Mistake { line: Int, place: String, message: String }

impl Mistake {
    fn at(word: Word, message: String) -> Mistake {
        Mistake { line: word.line, place: f" at '{word.text}'", message }
    }
}

impl Display for Mistake {
    fn to_string(self) -> String { f"[line {self.line}] Error{self.place}: {self.message}" }
}

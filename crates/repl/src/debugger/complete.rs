//! What Tab offers: a command, then a place after `break` or `list`, and a variable in an expression.

use hir::{Definition, ModuleId};

use super::{Interpreter, command};
use crate::complete::is_word;

/// The names that make sense at one stop.
#[derive(Default)]
pub struct Names {
    /// Each variable of the frame, and each of its fields as `item.price`.
    variables: Vec<String>,
    /// Files and functions.
    places: Vec<String>,
}

impl Names {
    /// The start of the word that ends `before`, and what could stand in its place.
    pub fn complete(&self, before: &str) -> (usize, Vec<String>) {
        let Some((name, argument)) = before.trim_start().split_once(char::is_whitespace) else {
            return command::complete(before);
        };
        let is_place = command::takes_place(name) && !argument.split(' ').any(|it| it == "if");
        let (names, start) = match is_place {
            true => (&self.places, before.len() - argument.trim_start().len()),
            false => (
                &self.variables,
                before.trim_end_matches(|c| is_word(c) || c == '.').len(),
            ),
        };
        let word = &before[start..];
        let fits =
            |it: &&String| it.starts_with(word) && (is_place || !it[word.len()..].contains('.'));
        (start, names.iter().filter(fits).cloned().collect())
    }
}

impl Interpreter<'_> {
    pub(super) fn names(&mut self) -> Names {
        let mut names = Names::default();
        if !self.prompt.is_interactive() {
            return names;
        }
        let debugger = &mut self.debugger;
        for variable in [debugger.locals(self.frame), debugger.globals(self.frame)].concat() {
            let record = variable.children.filter(|it| !it.is_indexed);
            let fields = record.and_then(|it| debugger.children(it.id, 0..it.count));
            let paths = fields
                .into_iter()
                .flatten()
                .map(|it| format!("{}.{}", variable.name, it.name));
            names.variables.extend(paths);
            names.variables.push(variable.name);
        }
        let hir = debugger.hir();
        for file in debugger.files() {
            names.places.push(format!("{}:", hir.file_name(file)));
            let functions = hir.functions(ModuleId::of_file(file));
            let functions = functions.filter(|&it| hir[it].kind == hir::FunctionKind::Defined);
            (names.places)
                .extend(functions.map(|it| hir.name(Definition::Function(it)).to_owned()));
        }
        for list in [&mut names.variables, &mut names.places] {
            list.sort();
            list.dedup();
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::Names;

    #[test]
    fn each_part_of_a_command_has_its_own_names() {
        let names = Names {
            variables: ["cost", "item", "item.count", "item.name"]
                .map(String::from)
                .into(),
            places: ["cart.eld:", "count"].map(String::from).into(),
        };
        let lines = [
            "fini",
            "p 1 + it",
            "p é + item.c",
            "b c",
            "l cart.",
            "b 3 if co",
        ]
        .map(|before| {
            let (start, words) = names.complete(before);
            format!("{}[{}]\n", &before[..start], words.join("|"))
        });
        expect![[r#"
            [finish ]
            p 1 + [item]
            p é + [item.count]
            b [cart.eld:|count]
            l [cart.eld:]
            b 3 if [cost]
        "#]]
        .assert_eq(&lines.concat());
    }
}

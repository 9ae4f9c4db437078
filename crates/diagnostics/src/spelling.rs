//! Tells a typing mistake from another word.
//!
//! Most typos are one dropped, added or changed letter, or two swapped (Damerau, "A Technique for
//! Computer Detection and Correction of Spelling Errors", 1964). That is enough to find a name
//! worth mentioning, but too coarse for a fix: `totl` is one edit from `total`, but so is `acos`
//! from `cos`, `row2` from `row1` and `item` from `items`.
//!
//! Names of different things tend to differ at their ends, in a digit, or in a word of one letter.
//! So this module strips what the two names have in common at both ends, and judges the edit that
//! is left by its kind and its place.

/// A shorter name is one dropped or added letter away from too many others.
const MIN_LEN: usize = 4;

/// Whether `written` is surely a mistyped `meant`, and not a name in its own right.
pub fn is_misspelling(written: &str, meant: &str) -> bool {
    // `MAX` is a constant, whatever `max` may be.
    if !written.contains(char::is_lowercase) && !meant.contains(char::is_uppercase) {
        return false;
    }
    let [written, meant] = [written, meant].map(str::to_lowercase);
    written.replace('_', "") == meant.replace('_', "") || is_one_typo(&written, &meant)
}

fn is_one_typo(written: &str, meant: &str) -> bool {
    let [written, meant] = [written, meant].map(|name| Vec::from_iter(name.chars()));
    let start = common_len(written.iter(), meant.iter());
    let end = common_len(written[start..].iter().rev(), meant[start..].iter().rev());
    let typed = &written[start..written.len() - end];
    let intended = &meant[start..meant.len() - end];
    if typed.iter().chain(intended).any(|it| it.is_numeric()) {
        return false;
    }

    let before = written[..start].last();
    let after = written[written.len() - end..].first();
    let is_letter = |neighbour: Option<&char>| neighbour.is_some_and(|it| it.is_alphabetic());
    let is_inside_word = is_letter(before) && is_letter(after);
    match (typed, intended) {
        // Two letters are swapped.
        ([first, second], [one, other]) => first == other && second == one && meant.len() > 2,
        // A letter is doubled, or added.
        ([extra], []) if before == Some(extra) => meant.len() > 2,
        ([_], []) => is_inside_word && meant.len() >= MIN_LEN,
        // A letter is dropped, unless that makes a plural singular.
        ([], ['s']) if after.is_none() => false,
        ([], [_]) => is_letter(before) && meant.len() >= MIN_LEN,
        // A letter is changed.
        ([_], [_]) => is_inside_word && meant.len() > MIN_LEN,
        _ => false,
    }
}

fn common_len<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::is_misspelling;

    fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
        text.split_whitespace().filter_map(|it| it.split_once('/'))
    }

    #[test]
    fn slips_of_the_fingers() {
        let slips = "totl/total pritn/print lne/len prin/print printt/print coumt/count
            startsWith/starts_with start_with/starts_with pi/PI NONE/None größ/größe";
        for (written, meant) in pairs(slips) {
            assert!(is_misspelling(written, meant), "{written}");
        }
    }

    #[test]
    fn other_words() {
        let words = "acos/cos sinh/sin sign/sin find/rfind item/items items/item row2/row1
            atan/atan2 pos_z/pos_x get_z_axis/get_x_axis map/max list/last decode/encode MAX/max
            N/n yx/xy";
        for (written, meant) in pairs(words) {
            assert!(!is_misspelling(written, meant), "{written}");
        }
    }
}

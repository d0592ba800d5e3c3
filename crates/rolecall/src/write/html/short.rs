//! Trees take a hundred times the space of their text, so only a short input gets them.

use crate::Input;
use crate::input::input_size;
use crate::record::Trees;

/// The most text, over all records, that is shown with trees: about 800 words.
const SHORT_BYTES: usize = 5_000;

/// Asks for the trees of all inputs if together they are short, and otherwise for none. It reads
/// just far enough ahead to tell. The lexical engine takes another pass over its chart for them.
pub fn with_trees<E>(
    mut inputs: impl Iterator<Item = Result<Input, E>>,
) -> impl Iterator<Item = Result<Input, E>> {
    let (mut ahead, mut size) = (Vec::new(), 0);
    while size <= SHORT_BYTES
        && let Some(input) = inputs.next()
    {
        size += input.as_ref().map_or(1, input_size);
        ahead.push(input);
    }
    let rest = (size > SHORT_BYTES).then_some(inputs).into_iter().flatten();
    let mark = move |(index, input): (usize, Result<Input, E>)| {
        let (mut input, is_first) = (input?, index == 0);
        input.header.trees = match size {
            ..=SHORT_BYTES => Trees::Wanted,
            _ => Trees::LeftOut { is_first },
        };
        Ok(input)
    };
    ahead.into_iter().chain(rest).enumerate().map(mark)
}

pub(super) fn why_no_trees() -> String {
    format!(
        "Trees are left out, because the text is over {} kB. Label a shorter passage to see them.",
        SHORT_BYTES / 1000
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(lengths: &[usize]) -> Vec<Trees> {
        let text = |&length: &usize| Ok::<_, ()>(Input::text("a".repeat(length)));
        let inputs = with_trees(lengths.iter().map(text));
        inputs.map(|input| input.unwrap().header.trees).collect()
    }

    #[test]
    fn all_inputs_get_trees_or_none_does() {
        assert_eq!(marks(&[2000, 2000]), [Trees::Wanted; 2]);
        let left_out = [true, false, false, false].map(|is_first| Trees::LeftOut { is_first });
        assert_eq!(marks(&[2000, 2000, 2000, 1]), left_out);
        assert_eq!(marks(&[]), []);
    }
}

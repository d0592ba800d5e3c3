//! A mask that makes the chart of a long sentence cheap.

/// Fills `live` for [`Chart::inside_pruned`](crate::Chart::inside_pruned). `breaks` has a flag for
/// each word, set where clauses tend to part: punctuation and conjunctions.
///
/// It keeps spans of up to `width` words; spans that touch an end of the sentence, which a
/// predicate's spine needs in order to take the words around its arguments; and spans with a break
/// beside both ends. Every word can still head a tree, and a sentence of up to `width + 2` words
/// loses nothing.
pub fn band(breaks: &[bool], width: usize, live: &mut Vec<bool>) {
    let n = breaks.len();
    // Final punctuation belongs to no argument.
    let last = n.saturating_sub(1 + usize::from(breaks.last() == Some(&true)));
    live.clear();
    for i in 0..n {
        let opens = i == 0 || breaks[i - 1];
        live.extend(
            (i..n).map(|j| j - i < width || i == 0 || j >= last || (opens && breaks[j + 1])),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Chart, Scores, cell};

    #[test]
    fn drops_wide_inner_spans_and_keeps_every_root() {
        let (n, mut live, mut chart) = (30, Vec::new(), Chart::default());
        band(
            &Vec::from_iter((0..n).map(|word| word == 4 || word == 20)),
            3,
            &mut live,
        );
        assert!(live[cell(n, 5, 19)] && live[cell(n, 7, 9)] && !live[cell(n, 7, 10)]);
        let zeros = vec![0.0; n * n];
        chart.inside_pruned(
            &Scores {
                n,
                span: &zeros,
                arc: &zeros,
                triple: None,
            },
            &live,
        );
        assert!((0..n).all(|root| chart.log_partition(root).is_finite()));
    }
}

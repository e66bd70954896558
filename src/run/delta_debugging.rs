//! Delta debugging: the search for a short part of a sequence that still has some property.

/// Returns a short subsequence of `items` that `is_enough` accepts.
///
/// It tries to drop halves, then quarters, and so on, and never drops everything. It stops at single items, or when it
/// would have to cut the sequence into more than `max_pieces`. It stops at once if `is_enough` returns `None`.
pub fn shortest<T: Clone>(
    mut items: Vec<T>,
    max_pieces: usize,
    mut is_enough: impl FnMut(&[T]) -> Option<bool>,
) -> Vec<T> {
    let mut piece = items.len().div_ceil(2);
    while items.len() > 1 && items.len().div_ceil(piece) <= max_pieces {
        let mut start = 0;
        while start < items.len() && items.len() > 1 {
            let rest = [&items[..start], &items[items.len().min(start + piece)..]].concat();
            let verdict = if rest.is_empty() { Some(false) } else { is_enough(&rest) };
            match verdict {
                Some(true) => items = rest,
                Some(false) => start += piece,
                None => return items,
            }
        }
        if piece == 1 {
            break;
        }
        piece = piece.div_ceil(2).min(items.len().div_ceil(2));
    }
    items
}

#[cfg(test)]
mod tests {
    use super::shortest;

    #[test]
    fn just_the_items_that_are_needed_stay_and_few_trials_find_them() {
        for needed in [&[0][..], &[999], &[3, 700], &[499, 500, 998]] {
            let mut trials = 0;
            let found = shortest((0..1000).collect(), usize::MAX, |rest| {
                trials += 1;
                Some(needed.iter().all(|item| rest.contains(item)))
            });
            assert_eq!(found, needed);
            assert!(trials <= 22 * needed.len(), "{trials} trials for {needed:?}");
        }
    }
}

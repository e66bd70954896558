//! The reference for a colouring, which is not unique and so is judged by its properties.

use crate::data::sparse::Sparse;

/// What is wrong with `count` colours, `colors` for the rows of `graph`, and `order`, the rows colour by colour.
pub fn fault(graph: &Sparse, count: i64, colors: &[i64], order: &[i64]) -> Option<String> {
    if let Some(row) = colors.iter().position(|color| !(0..count).contains(color)) {
        return Some(format!(
            "row {row} has colour {}, but there are {count} colours",
            colors[row]
        ));
    }
    if !colors.contains(&(count - 1)) {
        return Some(format!("there are said to be {count} colours, but no row has the last"));
    }
    if let Some((row, col, _)) = graph
        .entries()
        .find(|&(row, col, _)| row != col && colors[row] == colors[col])
    {
        return Some(format!(
            "rows {row} and {col} are neighbours, and both have colour {}",
            colors[row]
        ));
    }
    let mut rows = order.to_vec();
    rows.sort_unstable();
    if !rows.into_iter().eq(0..colors.len() as i64) {
        return Some("the reordering is not a permutation".into());
    }
    let is_grouped = order.is_sorted_by_key(|&row| colors[row as usize]);
    (!is_grouped).then(|| "the reordering does not list the rows colour by colour".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    #[test]
    fn a_path_of_three_worked_on_paper() {
        let path = Sparse::of_dense(&Dense::of_rows(&[[1.0, 1.0, 0.0], [1.0, 1.0, 1.0], [0.0, 1.0, 1.0]]));
        assert_eq!(fault(&path, 2, &[0, 1, 0], &[2, 0, 1]), None);
        for (count, colors, order, word) in [
            (2, [0, 2, 0], [2, 0, 1], "there are 2"),
            (3, [0, 1, 0], [2, 0, 1], "the last"),
            (2, [0, 1, 1], [0, 1, 2], "neighbours"),
            (2, [0, 1, 0], [0, 0, 1], "permutation"),
            (2, [0, 1, 0], [0, 1, 2], "colour by colour"),
        ] {
            assert!(
                fault(&path, count, &colors, &order).is_some_and(|fault| fault.contains(word)),
                "{word}"
            );
        }
    }
}

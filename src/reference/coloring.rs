//! The reference for graph colouring. A graph has many valid colourings, so a result is checked by its properties.

use crate::data::sparse::Sparse;

/// Describes what is wrong with a colouring of `graph`, or returns `None` if it is valid.
///
/// `count` is the number of colours, `colors` holds the colour of each row, and `order` lists the rows by colour.
pub fn fault(graph: &Sparse, count: i64, colors: &[i64], order: &[i64]) -> Option<String> {
    if let Some(row) = colors.iter().position(|color| !(0..count).contains(color)) {
        return Some(format!(
            "row {row} has colour {}, but there are {count} colours",
            colors[row]
        ));
    }
    if !colors.contains(&(count - 1)) {
        return Some(format!("the library reports {count} colours, but no row has the last"));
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
    if !order.is_sorted_by_key(|&row| colors[row as usize]) {
        return Some("the reordering does not list the rows colour by colour".into());
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    #[test]
    fn a_path_of_three_worked_by_hand() {
        let path = Sparse::from_dense(&Dense::from_rows(&[[1.0, 1.0, 0.0], [1.0, 1.0, 1.0], [0.0, 1.0, 1.0]]));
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

//! The recipes for the files in `matrices/`. With `UPDATE_GENERATED=1`, the test rewrites the files.

use super::generate::{Pattern, positive_definite};
use super::market;
use super::random::{DataKind, Random};
use super::scalar::{DataType, real};
use super::sparse::Sparse;

/// Returns the five-point Laplacian of a `width` by `width` grid, with `shift` subtracted from its diagonal.
fn grid(width: usize, shift: f64) -> Sparse {
    let mut entries = Vec::new();
    for point in 0..width * width {
        entries.push((point, point, real(4.0 - shift)));
        let earlier = [(point % width > 0).then(|| point - 1), point.checked_sub(width)];
        for neighbour in earlier.into_iter().flatten() {
            entries.push((point, neighbour, real(-1.0)));
            entries.push((neighbour, point, real(-1.0)));
        }
    }
    Sparse::from_entries(width * width, width * width, entries)
}

fn samples() -> [(&'static str, Sparse); 5] {
    let random = &mut Random::new(1);
    let definite = positive_definite(
        &Pattern::LongRow.generate(90, 90, random),
        DataType::F64,
        DataKind::Full,
        random,
    );
    let scale = |line: usize| 2f64.powi((line * 7 % 21) as i32 - 10);
    let wide = Pattern::LongRow
        .generate(37, 150, random)
        .map(|_| random.value(DataType::F64, DataKind::Full));
    [
        ("grid", grid(12, 0.0)),
        ("indefinite", grid(8, 1.25)),
        (
            "badly_scaled",
            definite.map(|(row, col, value)| value * scale(row) * scale(col)),
        ),
        ("wide", wide),
        ("negative", Sparse::from_sorted_entries(1, 1, [(0, 0, real(-3.0))])),
    ]
}

#[test]
fn the_matrix_files_are_what_their_recipes_make() {
    for (name, matrix) in samples() {
        let path = format!("{}/matrices/{name}.mtx", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            market::write(&matrix, std::fs::File::create(&path).unwrap()).unwrap();
        }
        assert_eq!(super::matrix_file::read(path.as_ref()).unwrap(), matrix, "{name}");
    }
}

//! Leading dimensions and strides for sizes that have been drawn: tight, padded a little, or aligned.

use super::cost::dense_sides;
use crate::data::options::Batching;
use crate::data::random::Random;
use crate::harness::parameters::DeclaredFields;
use crate::routines::{Form, least_leading};
use crate::suite::field::Field::{
    self, Incx, Incy, K, Lda, Ldb, Ldc, Ldd, M, N, StrideA, StrideB, StrideC, StrideD, StrideX, StrideY, Uplo,
};
use crate::suite::record::Record;

const MATRICES: [(Field, Field); 4] = [(Lda, StrideA), (Ldb, StrideB), (Ldc, StrideC), (Ldd, StrideD)];
const VECTORS: [(Field, Field); 2] = [(Incx, StrideX), (Incy, StrideY)];
/// The longest side of a sparse case that is padded. Its routine alone knows which side a leading dimension goes with.
const LONGEST_PADDED: i64 = 300;
/// Room for the five numbers of a rotation.
const SCALARS_STRIDE: i64 = 5;

fn padded(least: i64, random: &mut Random) -> i64 {
    match random.below(6) {
        0 => least + 1,
        1 => least + 3,
        2 => (least as u64).next_multiple_of(if least > 32 { 64 } else { 4 }) as i64,
        _ => least,
    }
}

pub fn draw(form: &Form, read: &DeclaredFields, record: &mut Record, random: &mut Random) {
    if record.library().descriptor().has_exact_layout {
        draw_for_blas(form, read, record, random);
    } else {
        draw_for_sparse(read, record, random);
    }
}

/// A sparse routine raises a leading dimension that is too small.
fn draw_for_sparse(read: &DeclaredFields, record: &mut Record, random: &mut Random) {
    let sides = Vec::from_iter(
        [M, N, K]
            .into_iter()
            .filter(|&side| read.reads(side))
            .map(|side| record.int(side)),
    );
    if sides.is_empty() || sides.iter().any(|&side| side > LONGEST_PADDED) {
        return;
    }
    for (leading, _) in MATRICES.into_iter().filter(|(leading, _)| read.reads(*leading)) {
        record.set(leading, padded(random.pick(&sides).max(1), random));
    }
}

fn draw_for_blas(form: &Form, read: &DeclaredFields, record: &mut Record, random: &mut Random) {
    let mut sides = dense_sides(read, record);
    if read.reads(K) && read.reads(Incx) {
        // There it is the width of a band.
        sides.retain(|&side| side == record.int(N));
    }
    let longest = sides.iter().copied().max().unwrap_or(1);
    let mut spans = Vec::new();
    for (leading, stride) in MATRICES {
        if !read.reads(leading) {
            let is_packed = stride == StrideA && read.reads(Uplo);
            spans.push((
                stride,
                if is_packed {
                    longest * (longest + 1) / 2
                } else {
                    SCALARS_STRIDE
                },
            ));
            continue;
        }
        let least = least_leading(form.routine.name, record, leading).unwrap_or(1);
        record.set(leading, padded(least, random));
        // Its columns are one of the sides that are not its rows.
        let rows = sides.iter().position(|&side| side.max(1) == least);
        let others = sides
            .iter()
            .enumerate()
            .filter(|(place, _)| Some(*place) != rows)
            .map(|(_, &side)| side);
        spans.push((stride, record.int(leading) * others.max().unwrap_or(1)));
    }
    spans.extend(VECTORS.map(|(increment, stride)| (stride, longest * record.int(increment).abs())));
    for (stride, span) in spans.into_iter().filter(|(stride, _)| read.reads(*stride)) {
        let value = match form.batching {
            // Members may share an input. An output's stride is widened.
            Batching::Strided if random.one_in(12) => 0,
            Batching::Strided => padded(span, random),
            Batching::Plain | Batching::Batched => 1 + random.below(3) as i64,
        };
        record.set(stride, value);
    }
}

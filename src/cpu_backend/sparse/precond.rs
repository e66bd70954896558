//! Implements csric02, bsric02, csrilu02, bsrilu02 and csrcolor.

use super::csrsv2_csrsm2::{SolverInfo, analyse};
use super::matrix::{Rows, block_shape};
use super::{report_workspace, use_workspace};
use crate::api::sparse::formats::SHAPE_A;
use crate::api::sparse::precond::{
    BOOST_TOLERANCE, BOOST_VALUE, BSRIC02, BSRIC02_ANALYSIS, BSRIC02_BUFFER_SIZE, BSRIC02_ZERO_PIVOT, BSRILU02,
    BSRILU02_ANALYSIS, BSRILU02_BOOST, BSRILU02_BUFFER_SIZE, BSRILU02_ZERO_PIVOT, COLOR_COUNT, COLORING,
    CREATE_BSRIC02_INFO, CREATE_BSRILU02_INFO, CREATE_COLOR_INFO, CREATE_CSRIC02_INFO, CREATE_CSRILU02_INFO, CSRCOLOR,
    CSRIC02, CSRIC02_ANALYSIS, CSRIC02_BUFFER_SIZE, CSRIC02_ZERO_PIVOT, CSRILU02, CSRILU02_ANALYSIS, CSRILU02_BOOST,
    CSRILU02_BUFFER_SIZE, CSRILU02_ZERO_PIVOT, DESTROY_BSRIC02_INFO, DESTROY_BSRILU02_INFO, DESTROY_COLOR_INFO,
    DESTROY_CSRIC02_INFO, DESTROY_CSRILU02_INFO, ENABLE_BOOST, FRACTION, REORDERING,
};
use crate::api::sparse::typed::INFO;
use crate::api::sparse::{A, DIRECTION};
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Direction;
use crate::data::scalar::real;

pub const TABLE: &[Entry] = &[
    (&CREATE_CSRIC02_INFO, SolverInfo::create),
    (&DESTROY_CSRIC02_INFO, |context| context.destroy()),
    (&CSRIC02_BUFFER_SIZE, report_workspace),
    (&CSRIC02_ANALYSIS, typed!(analyse)),
    (&CSRIC02, typed!(factorise)),
    (&CSRIC02_ZERO_PIVOT, SolverInfo::report_pivot),
    (&CREATE_BSRIC02_INFO, SolverInfo::create),
    (&DESTROY_BSRIC02_INFO, |context| context.destroy()),
    (&BSRIC02_BUFFER_SIZE, report_workspace),
    (&BSRIC02_ANALYSIS, typed!(analyse)),
    (&BSRIC02, typed!(factorise)),
    (&BSRIC02_ZERO_PIVOT, SolverInfo::report_pivot),
    (&CREATE_CSRILU02_INFO, SolverInfo::create),
    (&DESTROY_CSRILU02_INFO, |context| context.destroy()),
    (&CSRILU02_BUFFER_SIZE, report_workspace),
    (&CSRILU02_ANALYSIS, typed!(analyse)),
    (&CSRILU02, typed!(factorise)),
    (&CSRILU02_ZERO_PIVOT, SolverInfo::report_pivot),
    (&CREATE_BSRILU02_INFO, SolverInfo::create),
    (&DESTROY_BSRILU02_INFO, |context| context.destroy()),
    (&BSRILU02_BUFFER_SIZE, report_workspace),
    (&BSRILU02_ANALYSIS, typed!(analyse)),
    (&BSRILU02, typed!(factorise)),
    (&BSRILU02_ZERO_PIVOT, SolverInfo::report_pivot),
    (&CSRILU02_BOOST, typed!(set_boost)),
    (&BSRILU02_BOOST, typed!(set_boost)),
    (&CREATE_COLOR_INFO, |context| context.create(())),
    (&DESTROY_COLOR_INFO, |context| context.destroy()),
    (&CSRCOLOR, typed!(color)),
];

fn set_boost<T: Element>(context: &mut Context) -> CallResult {
    let boost = (
        context.scalar::<f64>(BOOST_TOLERANCE)?,
        context.scalar::<T>(BOOST_VALUE)?.widen(),
    );
    context.object::<SolverInfo>(INFO)?.boost = (context.int(ENABLE_BOOST) != 0).then_some(boost);
    Ok(())
}

fn factorise<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let boost = SolverInfo::analysed(context)?
        .boost
        .map(|(tolerance, value)| (tolerance, T::narrow(value)));
    let mut a = Rows::<T>::load_square(context)?;
    let is_cholesky = context.is(&CSRIC02) || context.is(&BSRIC02);
    let factored = if is_cholesky {
        incomplete_cholesky(&mut a)
    } else {
        incomplete_lu(&mut a, boost)
    };
    SolverInfo::record_pivot(context, factored.err())?;
    let direction = if context.takes(DIRECTION) {
        context.choice(DIRECTION)?
    } else {
        Direction::Row
    };
    let (_, _, values) = a.blocks(block_shape(context, SHAPE_A)?, direction);
    context.store(A.values, &values)
}

/// Overwrites the matrix with both factors. The error is the first row that has no pivot.
fn incomplete_lu<T: Element>(a: &mut Rows<T>, boost: Option<(f64, T)>) -> Result<(), usize> {
    // The position of each column in the current row.
    let mut positions = vec![None; a.cols];
    for row in 0..a.rows.len() {
        let (done, rest) = a.rows.split_at_mut(row);
        let current = &mut rest[0];
        for (position, entry) in current.iter().enumerate() {
            positions[entry.0] = Some(position);
        }
        let diagonal = positions[row].ok_or(row)?;
        for position in 0..diagonal {
            let (col, value) = current[position];
            let upper = &done[col][done[col].partition_point(|entry| entry.0 < col)..];
            let multiplier = value.divided_by(upper[0].1);
            current[position].1 = multiplier;
            for &(later, value) in &upper[1..] {
                if let Some(target) = positions[later] {
                    current[target].1 -= multiplier * value;
                }
            }
        }
        for entry in current.iter() {
            positions[entry.0] = None;
        }
        let pivot = &mut current[diagonal].1;
        if let Some((tolerance, value)) = boost
            && pivot.magnitude() <= tolerance
        {
            *pivot = value;
        } else if pivot.is_zero() {
            return Err(row);
        }
    }
    Ok(())
}

/// Gives each row the lowest colour that no earlier neighbour has.
fn color<T: Element>(context: &mut Context) -> CallResult {
    context.require_non_null(FRACTION)?;
    let a = Rows::<T>::load_square(context)?;
    let mut colors: Vec<usize> = Vec::new();
    for neighbours in &a.rows {
        let mut is_taken = vec![false; neighbours.len() + 1];
        for &(neighbour, _) in neighbours {
            if let Some(&color) = colors.get(neighbour)
                && color < is_taken.len()
            {
                is_taken[color] = true;
            }
        }
        colors.push(is_taken.iter().take_while(|&&is_taken| is_taken).count());
    }
    context.store_indices(COLORING, &colors, 0)?;
    if context.address(REORDERING) != 0 {
        let mut order: Vec<usize> = (0..colors.len()).collect();
        order.sort_by_key(|&row| colors[row]);
        context.store_indices(REORDERING, &order, 0)?;
    }
    context.write_host(COLOR_COUNT, colors.iter().max().map_or(0, |&last| last as i32 + 1))
}

/// Overwrites the lower triangle with its factor. The error is the first row that has no positive pivot.
fn incomplete_cholesky<T: Element>(a: &mut Rows<T>) -> Result<(), usize> {
    // This holds the finished part of the current row, indexed by column.
    let mut current = vec![T::zero(); a.cols];
    for row in 0..a.rows.len() {
        let mut remainder = a.diagonal(row).ok_or(row)?;
        for position in 0..a.rows[row].partition_point(|(col, _)| *col < row) {
            let (col, value) = a.rows[row][position];
            let earlier = a.rows[col].iter().take_while(|(inner, _)| *inner < col);
            let rest = earlier.fold(value, |rest, &(inner, other)| rest - current[inner] * other.conj());
            let factor = rest.divided_by(a.diagonal(col).ok_or(col)?);
            a.rows[row][position].1 = factor;
            current[col] = factor;
            remainder -= factor * factor.conj();
        }
        let pivot = Some(remainder.widen().re).filter(|pivot| *pivot > 0.0).ok_or(row)?;
        for (col, value) in &mut a.rows[row] {
            current[*col] = T::zero();
            if *col == row {
                *value = T::narrow(real(pivot.sqrt()));
            }
        }
    }
    Ok(())
}

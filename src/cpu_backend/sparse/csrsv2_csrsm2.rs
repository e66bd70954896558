//! Implements csrsv2, bsrsv2, csrsm2 and bsrsm2, and the info object that they share with the factorisations.

use super::dense::DenseColumns;
use super::matrix::{MatDescr, Rows, base_of, block_shape};
use super::{report_workspace, use_workspace};
use crate::api::sparse::formats::SHAPE_A;
use crate::api::sparse::level2::{
    BSRSV2_ANALYSIS, BSRSV2_BUFFER_SIZE, BSRSV2_SOLVE, BSRSV2_ZERO_PIVOT, CREATE_BSRSV2_INFO, CREATE_CSRSV2_INFO,
    CSRSV2_ANALYSIS, CSRSV2_BUFFER_SIZE, CSRSV2_SOLVE, CSRSV2_ZERO_PIVOT, DESTROY_BSRSV2_INFO, DESTROY_CSRSV2_INFO,
};
use crate::api::sparse::level3::{
    BSRSM2_ANALYSIS, BSRSM2_BUFFER_SIZE, BSRSM2_SOLVE, BSRSM2_ZERO_PIVOT, CREATE_BSRSM2_INFO, CREATE_CSRSM2_INFO,
    CSRSM2_ANALYSIS, CSRSM2_BUFFER_SIZE, CSRSM2_SOLVE, CSRSM2_ZERO_PIVOT, DESTROY_BSRSM2_INFO, DESTROY_CSRSM2_INFO,
};
use crate::api::sparse::typed::{DENSE_B, DENSE_X, INFO, VECTOR_X, VECTOR_Y};
use crate::api::sparse::{A, ALPHA, N, OP_A, OP_B, POSITION};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Diagonal, Operation};
use crate::data::scalar::Value;

pub const TABLE: &[Entry] = &[
    (&CREATE_CSRSV2_INFO, SolverInfo::create),
    (&DESTROY_CSRSV2_INFO, |context| context.destroy()),
    (&CSRSV2_BUFFER_SIZE, report_workspace),
    (&CSRSV2_ANALYSIS, typed!(analyse)),
    (&CSRSV2_SOLVE, typed!(solve)),
    (&CSRSV2_ZERO_PIVOT, SolverInfo::report_pivot),
    (&CREATE_BSRSV2_INFO, SolverInfo::create),
    (&DESTROY_BSRSV2_INFO, |context| context.destroy()),
    (&BSRSV2_BUFFER_SIZE, report_workspace),
    (&BSRSV2_ANALYSIS, typed!(analyse)),
    (&BSRSV2_SOLVE, typed!(solve)),
    (&BSRSV2_ZERO_PIVOT, SolverInfo::report_pivot),
    (&CREATE_CSRSM2_INFO, SolverInfo::create),
    (&DESTROY_CSRSM2_INFO, |context| context.destroy()),
    (&CSRSM2_BUFFER_SIZE, report_workspace),
    (&CSRSM2_ANALYSIS, typed!(analyse)),
    (&CSRSM2_SOLVE, typed!(solve)),
    (&CSRSM2_ZERO_PIVOT, SolverInfo::report_pivot),
    (&CREATE_BSRSM2_INFO, SolverInfo::create),
    (&DESTROY_BSRSM2_INFO, |context| context.destroy()),
    (&BSRSM2_BUFFER_SIZE, report_workspace),
    (&BSRSM2_ANALYSIS, typed!(analyse)),
    (&BSRSM2_SOLVE, typed!(solve)),
    (&BSRSM2_ZERO_PIVOT, SolverInfo::report_pivot),
];

/// The state behind the info object of a triangular solve or an incomplete factorisation.
#[derive(Default)]
pub struct SolverInfo {
    is_analysed: bool,
    /// The first row or block row that has a zero pivot, with the matrix's index base added.
    zero_pivot: Option<usize>,
    /// The maximum modulus of a pivot that is replaced, and its replacement.
    pub boost: Option<(f64, Value)>,
}

impl SolverInfo {
    pub fn create(context: &mut Context) -> CallResult {
        context.create(Self::default())
    }

    /// Returns the call's info object, or an error status if no analysis has been run on it.
    pub fn analysed<'a>(context: &'a mut Context) -> Result<&'a mut Self, Status> {
        let info = context.object::<Self>(INFO)?;
        if info.is_analysed {
            Ok(info)
        } else {
            Err(Status::InvalidValue)
        }
    }

    /// Marks the info object as analysed, and records the block row that holds `row` as its zero pivot.
    pub fn record_pivot(context: &mut Context, row: Option<usize>) -> CallResult {
        let height = block_shape(context, SHAPE_A)?.0;
        let base = base_of(context, A)?;
        let info = context.object::<Self>(INFO)?;
        info.is_analysed = true;
        info.zero_pivot = row.map(|row| row / height + base);
        Ok(())
    }

    /// Implements any `zeroPivot` function.
    pub fn report_pivot(context: &mut Context) -> CallResult {
        let pivot = context.object::<Self>(INFO)?.zero_pivot;
        context.write_result(POSITION, pivot.map_or(-1, |row| row as i32))?;
        if pivot.is_some() {
            Err(Status::ZeroPivot)
        } else {
            Ok(())
        }
    }
}

/// Loads the matrix, and records the first row whose diagonal `is_zero`.
fn load_and_record_pivot<T: Element>(context: &mut Context, is_zero: fn(Option<T>) -> bool) -> Result<Rows<T>, Status> {
    use_workspace(context)?;
    let a = Rows::<T>::load_square(context)?;
    let diagonal = context.object::<MatDescr>(A.descr)?.diagonal;
    SolverInfo::record_pivot(
        context,
        (0..a.cols).find(|&row| diagonal == Diagonal::NonUnit && is_zero(a.diagonal(row))),
    )?;
    Ok(a)
}

/// Implements any analysis function, which finds the first missing diagonal entry.
pub fn analyse<T: Element>(context: &mut Context) -> CallResult {
    load_and_record_pivot::<T>(context, |pivot| pivot.is_none())?;
    Ok(())
}

fn solve<T: Element>(context: &mut Context) -> CallResult {
    SolverInfo::analysed(context)?;
    let alpha = context.scalar::<T>(ALPHA)?;
    let op_a = context.choice(OP_A)?;
    let descr = *context.object::<MatDescr>(A.descr)?;
    let a = load_and_record_pivot::<T>(context, |pivot| pivot.is_none_or(|pivot| pivot.is_zero()))?.apply(op_a);
    let (input, output, op_b, count) = if !context.takes(OP_B) {
        (VECTOR_X, VECTOR_Y, Operation::None, 1)
    } else {
        // bsrsm2 has a separate output, and csrsm2 solves in place.
        let output = if context.takes(DENSE_X.values) {
            DENSE_X
        } else {
            DENSE_B
        };
        (DENSE_B, output, context.choice(OP_B)?, context.size(N)?)
    };

    let mut x = DenseColumns::<T>::load(context, input, op_b, (a.cols, count))?;
    for column in &mut x.columns {
        for element in column.iter_mut() {
            *element *= alpha;
        }
        a.solve(descr.fill.after(op_a), descr.diagonal, column);
    }
    // rocSPARSE conjugates the right-hand side, but not the solution.
    let op_x = if op_b == Operation::None {
        op_b
    } else {
        Operation::Transpose
    };
    x.store(context, output, op_x)
}

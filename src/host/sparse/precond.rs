//! Incomplete factorisations.

use super::descriptors::MatDescr;
use super::matrix::Rows;
use super::{SolverInfo, report_workspace, use_workspace};
use crate::data::scalar::real;
use crate::device::api::sparse::precond::*;
use crate::device::api::sparse::*;
use crate::host::context::{Context, Done};
use crate::host::element::Element;
use crate::host::{Entry, typed};

pub const TABLE: &[Entry] = &[
    (&CREATE_CSRIC02_INFO, SolverInfo::create),
    (&DESTROY_CSRIC02_INFO, |context| context.destroy()),
    (&CSRIC02_BUFFER_SIZE, report_workspace),
    (&CSRIC02_ANALYSIS, typed!(csric02_analysis)),
    (&CSRIC02, typed!(csric02)),
    (&CSRIC02_ZERO_PIVOT, SolverInfo::report_pivot),
];

fn csric02_analysis<T: Element>(context: &mut Context) -> Done {
    use_workspace(context)?;
    let (size, base) = (context.size(M)?, context.object::<MatDescr>(A.descr)?.base);
    let a = Rows::<T>::load_csr(context, A, size, size)?;
    let zero_pivot = (0..size).find(|&row| a.diagonal(row).is_none()).map(|row| row + base);
    *context.object(CSRIC02_INFO)? = SolverInfo { is_analysed: true, zero_pivot };
    Ok(())
}

fn csric02<T: Element>(context: &mut Context) -> Done {
    use_workspace(context)?;
    let (size, base) = (context.size(M)?, context.object::<MatDescr>(A.descr)?.base);
    let mut a = Rows::<T>::load_csr(context, A, size, size)?;
    SolverInfo::analysed(context, CSRIC02_INFO)?.zero_pivot = incomplete_cholesky(&mut a).err().map(|row| row + base);
    context.store(A.values, &a.entries().map(|entry| entry.2).collect::<Vec<_>>())
}

/// Overwrites the lower triangle with its factor, or gives the row that has no positive pivot.
fn incomplete_cholesky<T: Element>(a: &mut Rows<T>) -> Result<(), usize> {
    // The finished part of the current row, scattered by column.
    let mut current = vec![T::zero(); a.cols];
    for row in 0..a.rows.len() {
        let mut remainder = a.diagonal(row).ok_or(row)?;
        for position in 0..a.rows[row].partition_point(|(col, _)| *col < row) {
            let (col, value) = a.rows[row][position];
            let earlier = a.rows[col].iter().take_while(|(inner, _)| *inner < col);
            let rest = earlier.fold(value, |rest, &(inner, other)| rest - current[inner] * other.conj());
            let factor = rest.over(a.diagonal(col).ok_or(col)?);
            (a.rows[row][position].1, current[col]) = (factor, factor);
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

//! Conversions between a dense matrix and compressed rows or columns.

use super::compressed_lines;
use crate::api::sparse::formats::{
    hipsparseXcsc2dense, hipsparseXcsr2dense, hipsparseXdense2csc, hipsparseXdense2csr, hipsparseXnnz,
};
use crate::api::sparse::{A, C};
use crate::data::array::Array;
use crate::data::options::{Base, Direction};
use crate::data::scalar::{DataType, ZERO};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, MatrixSource, Runner, Test};
use crate::reference::compare::Expected;
use crate::routines::Routine;
use crate::routines::sparse::csr::{CsrParameters, create_descr};
use crate::routines::sparse::dense::{DenseOperand, Storage};
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, DirA, Lda};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("nnz", "conversion", CountNonzeros::declare).named(|name| typed(name, &[Field::M, Field::N, Lda, DirA])),
    &routine("dense2csr", "conversion", |fields| {
        Box::new(FromDense(Parameters::declare(fields, Direction::Row)))
    })
    .named(dense_name),
    &routine("dense2csc", "conversion", |fields| {
        Box::new(FromDense(Parameters::declare(fields, Direction::Column)))
    })
    .named(dense_name),
    &routine("csr2dense", "conversion", |fields| {
        Box::new(ToDense(Parameters::declare(fields, Direction::Row)))
    })
    .named(dense_name),
    &routine("csc2dense", "conversion", |fields| {
        Box::new(ToDense(Parameters::declare(fields, Direction::Column)))
    })
    .named(dense_name),
];

fn dense_name(name: &mut Name) {
    typed(name, &[Field::M, Field::N, Lda, BaseA]);
}

/// A file may store zeros, which a dense matrix cannot tell from its others.
fn nonzeros(source: &MatrixSource, inputs: &mut Inputs, ty: DataType) -> CaseResult<Sparse> {
    Ok(source.matrix(inputs, ty)?.filter(|(_, _, value)| value != ZERO))
}

struct CountNonzeros {
    ty: DataType,
    source: MatrixSource,
    storage: Storage,
    direction: Direction,
}

impl CountNonzeros {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            source: MatrixSource::declare(fields, Field::M, Field::N),
            storage: Storage::column_major(fields, Lda),
            direction: fields.choice(DirA),
        })
    }
}

impl Test for CountNonzeros {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = nonzeros(&self.source, inputs, self.ty)?;
        let dense = DenseOperand::of_sparse(inputs, self.ty, &matrix, self.storage)?;
        let counts = compressed_lines(&matrix, self.direction).row_lengths();
        let runs = device.run(|session| {
            let call = hipsparseXnnz {
                handle: session.handle,
                dirA: self.direction,
                m: matrix.rows,
                n: matrix.cols,
                descrA: create_descr(session, Base::Zero)?,
                A: dense.upload(session, Role::Input)?,
                lda: dense.ld,
                nnzPerRowColumn: session.output("nnzPerRow", DataType::I32, counts.len())?,
                nnzTotalDevHostPtr: session.result("nnzTotal", DataType::I32, 1)?,
            };
            session.compute(call)?;
            // A library may return at once from a matrix with no elements, and write only the total.
            let has_elements = matrix.rows > 0 && matrix.cols > 0;
            let per_line = has_elements.then(|| session.read(call.nnzPerRowColumn)).transpose()?;
            Ok((session.read(call.nnzTotalDevHostPtr)?, per_line))
        })?;
        runs.iter().try_for_each(|(total, per_line)| {
            checks.compare_indices(total, &[matrix.nnz()], 0)?;
            per_line
                .iter()
                .try_for_each(|per_line| checks.compare_indices(per_line, &counts, 0))
        })
    }
}

struct Parameters {
    sparse: CsrParameters,
    storage: Storage,
    /// Whether rows or columns are compressed.
    direction: Direction,
}

impl Parameters {
    fn declare(fields: &mut Fields, direction: Direction) -> Self {
        let sparse = CsrParameters::declare(fields, Field::M, Field::N);
        Self {
            sparse,
            storage: Storage::column_major(fields, Lda),
            direction,
        }
    }
}

struct FromDense(Parameters);

impl Test for FromDense {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Parameters {
            sparse: CsrParameters { ty, ref source, base },
            storage,
            direction,
        } = self.0;
        let matrix = nonzeros(source, inputs, ty)?;
        let dense = DenseOperand::of_sparse(inputs, ty, &matrix, storage)?;
        let lines = compressed_lines(&matrix, direction);
        let counts = Array::from_indices(DataType::I32, &lines.row_lengths(), 0);
        let expected = ExpectedCsr::new(ty, lines, base);
        expected.check(device, checks, |session| {
            let (handle, m, n) = (session.handle, matrix.rows, matrix.cols);
            let (a, counts) = (
                dense.upload(session, Role::Input)?,
                session.input("nnzPerRow", &counts)?,
            );
            let c = expected.allocate(session)?.never_null(session, C)?;
            match direction {
                Direction::Row => session.compute(hipsparseXdense2csr {
                    handle,
                    m,
                    n,
                    descr: c.descr,
                    A: a,
                    ld: dense.ld,
                    nnzPerRow: counts,
                    csrVal: c.values,
                    csrRowPtr: c.row_ptr,
                    csrColInd: c.col_ind,
                })?,
                Direction::Column => session.compute(hipsparseXdense2csc {
                    handle,
                    m,
                    n,
                    descr: c.descr,
                    A: a,
                    ld: dense.ld,
                    nnzPerColumn: counts,
                    cscVal: c.values,
                    cscRowInd: c.col_ind,
                    cscColPtr: c.row_ptr,
                })?,
            }
            Ok(c)
        })
    }
}

struct ToDense(Parameters);

impl Test for ToDense {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Parameters {
            ref sparse,
            storage,
            direction,
        } = self.0;
        let matrix = sparse.matrix(inputs)?;
        let (m, n) = (matrix.rows, matrix.cols);
        let arrays = sparse.encode(inputs, &compressed_lines(&matrix, direction));
        let dense = DenseOperand::matrix(inputs, "A", sparse.ty, (m, n), storage, Content::Unread)?;
        let outputs = device.run(|session| {
            let (handle, a, result) = (
                session.handle,
                arrays.upload(session, A)?,
                dense.upload(session, Role::Output)?,
            );
            match direction {
                Direction::Row => session.compute(hipsparseXcsr2dense {
                    handle,
                    m,
                    n,
                    descr: a.descr,
                    csrVal: a.values,
                    csrRowPtr: a.row_ptr,
                    csrColInd: a.col_ind,
                    A: result,
                    ld: dense.ld,
                })?,
                Direction::Column => session.compute(hipsparseXcsc2dense {
                    handle,
                    m,
                    n,
                    descr: a.descr,
                    cscVal: a.values,
                    cscRowInd: a.col_ind,
                    cscColPtr: a.row_ptr,
                    A: result,
                    ld: dense.ld,
                })?,
            }
            session.read(result)
        })?;
        checks.compare_operand(&dense.operand, &outputs, |_| Expected::exactly(matrix.to_dense()))
    }
}

//! Sorts: shuffled entries must come back in order, with the permutation that did it.

use super::compressed_lines;
use crate::api::call::{Call, Created, Pointer};
use crate::api::sparse::conversion::{
    hipsparseCreateCsru2csrInfo, hipsparseXcoosort_bufferSizeExt, hipsparseXcoosortByColumn, hipsparseXcoosortByRow,
    hipsparseXcscsort, hipsparseXcscsort_bufferSizeExt, hipsparseXcsr2csru, hipsparseXcsrsort,
    hipsparseXcsrsort_bufferSizeExt, hipsparseXcsru2csr, hipsparseXcsru2csr_bufferSizeExt,
};
use crate::data::array::Array;
use crate::data::options::{Direction, Operation};
use crate::data::scalar::DataType;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::csr::{CsrParameters, create_descr};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, Permute, TransA};

pub const ROUTINES: &[&Routine] = &[
    &routine("csrsort", "conversion", |fields| {
        Box::new(CompressedSort(SortParameters::declare(fields, Direction::Row)))
    })
    .named(|name| typed(name, &[Field::M, Field::N, Permute, BaseA])),
    &routine("cscsort", "conversion", |fields| {
        Box::new(CompressedSort(SortParameters::declare(fields, Direction::Column)))
    })
    .named(|name| typed(name, &[Field::M, Field::N, Permute, BaseA])),
    &routine("coosort", "conversion", Coosort::declare)
        .named(|name| typed(name, &[Field::M, Field::N, TransA, Permute, BaseA])),
    &routine("csru2csr", "conversion", |fields| {
        Box::new(Csru2csr(CsrParameters::declare(fields, Field::M, Field::N)))
    })
    .named(|name| typed(name, &[Field::M, Field::N, BaseA])),
];

struct SortParameters {
    a: CsrParameters,
    /// By row or by column.
    direction: Direction,
    has_permutation: bool,
}

impl SortParameters {
    fn declare(fields: &mut Fields, direction: Direction) -> Self {
        let a = CsrParameters::declare(fields, Field::M, Field::N);
        Self {
            a,
            direction,
            has_permutation: fields.flag(Permute) || fields.context.is_bad_arg,
        }
    }

    /// The permutation that the library is given, if any.
    fn identity(&self, nnz: usize) -> Option<Array> {
        self.has_permutation
            .then(|| Array::from_indices(DataType::I32, &Vec::from_iter(0..nnz), 0))
    }
}

struct Shuffled {
    /// Sorted, with a row for each line that is sorted. So it is transposed where those are columns.
    lines: Sparse,
    m: usize,
    n: usize,
    base: usize,
    /// Where each sorted entry is put, which is also the permutation that sorts it back.
    places: Vec<usize>,
}

impl Shuffled {
    /// Each entry stays in its line.
    fn new(a: &CsrParameters, inputs: &mut Inputs, direction: Direction) -> CaseResult<Self> {
        let matrix = a.matrix(inputs)?;
        inputs.register_matrix("matrix", &matrix);
        let (lines, mut places) = (compressed_lines(&matrix, direction), Vec::from_iter(0..matrix.nnz()));
        (0..lines.rows).for_each(|line| inputs.random.shuffle(&mut places[lines.span(line)]));
        Ok(Self {
            lines,
            m: matrix.rows,
            n: matrix.cols,
            base: a.base.offset(),
            places,
        })
    }

    fn shuffle<T: Copy>(&self, sorted: &[T]) -> Vec<T> {
        let mut shuffled = sorted.to_vec();
        self.places
            .iter()
            .zip(sorted)
            .for_each(|(&place, &item)| shuffled[place] = item);
        shuffled
    }

    fn shuffled_indices(&self, sorted: &[usize]) -> Array {
        Array::from_indices(DataType::I32, &self.shuffle(sorted), self.base)
    }

    fn offsets(&self) -> Array {
        Array::from_indices(DataType::I32, &self.lines.offsets, self.base)
    }

    fn compare_permutation(&self, checks: &mut Checks, permutation: &Option<Output>) -> CaseResult {
        permutation
            .iter()
            .try_for_each(|permutation| checks.compare_indices(permutation, &self.places, 0))
    }
}

fn upload_permutation(session: &mut Session, identity: &Option<Array>) -> CaseResult<Option<Pointer>> {
    identity
        .as_ref()
        .map(|identity| session.in_out("P", identity))
        .transpose()
}

/// csrsort and cscsort.
struct CompressedSort(SortParameters);

impl Test for CompressedSort {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let shuffled = Shuffled::new(&self.0.a, inputs, self.0.direction)?;
        let (m, n, nnz) = (shuffled.m, shuffled.n, shuffled.lines.nnz());
        let (offsets, indices) = (shuffled.offsets(), shuffled.shuffled_indices(&shuffled.lines.columns));
        let identity = self.0.identity(nnz);
        let runs = device.run(|session| {
            let (handle, descr) = (session.handle, create_descr(session, self.0.a.base)?);
            let (offsets, indices) = (
                session.input("rowPtrA", &offsets)?,
                session.in_out("colIndA", &indices)?,
            );
            let permutation = upload_permutation(session, &identity)?;
            let p = permutation.unwrap_or(Pointer::NULL);
            match self.0.direction {
                Direction::Row => {
                    let buffer = session.workspace(|size| hipsparseXcsrsort_bufferSizeExt {
                        handle,
                        m,
                        n,
                        nnz,
                        csrRowPtr: offsets,
                        csrColInd: indices,
                        pBufferSizeInBytes: size,
                    })?;
                    session.compute(hipsparseXcsrsort {
                        handle,
                        m,
                        n,
                        nnz,
                        descrA: descr,
                        csrRowPtr: offsets,
                        csrColInd: indices,
                        P: p,
                        pBuffer: buffer,
                    })?;
                }
                Direction::Column => {
                    let buffer = session.workspace(|size| hipsparseXcscsort_bufferSizeExt {
                        handle,
                        m,
                        n,
                        nnz,
                        cscColPtr: offsets,
                        cscRowInd: indices,
                        pBufferSizeInBytes: size,
                    })?;
                    session.compute(hipsparseXcscsort {
                        handle,
                        m,
                        n,
                        nnz,
                        descrA: descr,
                        cscColPtr: offsets,
                        cscRowInd: indices,
                        P: p,
                        pBuffer: buffer,
                    })?;
                }
            }
            Ok((
                session.read(indices)?,
                permutation.map(|p| session.read(p)).transpose()?,
            ))
        })?;
        runs.iter().try_for_each(|(indices, permutation)| {
            checks.compare_indices(indices, &shuffled.lines.columns, shuffled.base)?;
            shuffled.compare_permutation(checks, permutation)
        })
    }
}

struct Coosort(SortParameters);

struct CooOutputs {
    rows: Output,
    cols: Output,
    permutation: Option<Output>,
}

impl Coosort {
    /// By row, or with a transposed `transA` by column.
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let direction = match fields.choice(TransA) {
            Operation::None => Direction::Row,
            Operation::Transpose | Operation::ConjugateTranspose => Direction::Column,
        };
        Box::new(Self(SortParameters::declare(fields, direction)))
    }
}

impl Test for Coosort {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let mut shuffled = Shuffled::new(&self.0.a, inputs, self.0.direction)?;
        inputs.random.shuffle(&mut shuffled.places);
        let (m, n, nnz) = (shuffled.m, shuffled.n, shuffled.lines.nnz());
        let (major, minor) = (&shuffled.lines.row_indices(), &shuffled.lines.columns);
        let (rows, cols, sort): (_, _, fn(_) -> Call) = match self.0.direction {
            Direction::Row => (major, minor, hipsparseXcoosortByRow),
            Direction::Column => (minor, major, hipsparseXcoosortByColumn),
        };
        let (row_ind, col_ind) = (shuffled.shuffled_indices(rows), shuffled.shuffled_indices(cols));
        let identity = self.0.identity(nnz);
        let runs = device.run(|session| {
            let (rows, cols) = (
                session.in_out("rowInd", &row_ind)?,
                session.in_out("colIndA", &col_ind)?,
            );
            let (handle, permutation) = (session.handle, upload_permutation(session, &identity)?);
            let buffer = session.workspace(|size| hipsparseXcoosort_bufferSizeExt {
                handle,
                m,
                n,
                nnz,
                cooRows: rows,
                cooCols: cols,
                pBufferSizeInBytes: size,
            })?;
            session.compute(sort(hipsparseXcoosortByRow {
                handle,
                m,
                n,
                nnz,
                cooRows: rows,
                cooCols: cols,
                P: permutation.unwrap_or(Pointer::NULL),
                pBuffer: buffer,
            }))?;
            Ok(CooOutputs {
                rows: session.read(rows)?,
                cols: session.read(cols)?,
                permutation: permutation.map(|p| session.read(p)).transpose()?,
            })
        })?;
        runs.iter().try_for_each(|outputs| {
            checks.compare_indices(&outputs.rows, rows, shuffled.base)?;
            checks.compare_indices(&outputs.cols, cols, shuffled.base)?;
            shuffled.compare_permutation(checks, &outputs.permutation)
        })
    }
}

/// Sorts columns and values, and then has csr2csru put them back.
struct Csru2csr(CsrParameters);

struct Entries {
    col_ind: Output,
    values: Output,
}

impl Test for Csru2csr {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let shuffled = Shuffled::new(&self.0, inputs, Direction::Row)?;
        let (m, n, nnz) = (shuffled.m, shuffled.n, shuffled.lines.nnz());
        let (row_ptr, col_ind) = (shuffled.offsets(), shuffled.shuffled_indices(&shuffled.lines.columns));
        let values = Array::from_values(self.0.ty, &shuffled.shuffle(&shuffled.lines.values));
        let runs = device.run(|session| {
            let (handle, descr) = (session.handle, create_descr(session, self.0.base)?);
            let row_ptr = session.input("rowPtrA", &row_ptr)?;
            let (col_ind, values) = (session.in_out("colIndA", &col_ind)?, session.in_out("valA", &values)?);
            let read = |session: &mut Session| -> CaseResult<Entries> {
                Ok(Entries {
                    col_ind: session.read(col_ind)?,
                    values: session.read(values)?,
                })
            };
            let info = session.create(hipsparseCreateCsru2csrInfo { info: Created })?;
            let buffer = session.workspace(|size| hipsparseXcsru2csr_bufferSizeExt {
                handle,
                m,
                n,
                nnz,
                csrVal: values,
                csrRowPtr: row_ptr,
                csrColInd: col_ind,
                info,
                pBufferSizeInBytes: size,
            })?;
            let call = hipsparseXcsru2csr {
                handle,
                m,
                n,
                nnz,
                descrA: descr,
                csrVal: values,
                csrRowPtr: row_ptr,
                csrColInd: col_ind,
                info,
                pBuffer: buffer,
            };
            session.compute(call)?;
            let sorted = read(session)?;
            session.call(hipsparseXcsr2csru(call))?;
            Ok((sorted, read(session)?))
        })?;
        runs.iter().try_for_each(|(sorted, restored)| {
            checks.compare_indices(&sorted.col_ind, &shuffled.lines.columns, shuffled.base)?;
            checks.compare_exactly(&sorted.values, &shuffled.lines.values)?;
            checks.compare_exactly(&restored.col_ind, &col_ind.values())?;
            checks.compare_exactly(&restored.values, &values.values())
        })
    }
}

//! From compressed rows to compressed columns, of elements or of blocks.

use crate::api::call::Algorithm;
use crate::api::sparse::A;
use crate::api::sparse::formats::{
    hipsparseCsr2cscEx2, hipsparseCsr2cscEx2_bufferSize, hipsparseXcsr2csc, hipsparseXgebsr2gebsc,
    hipsparseXgebsr2gebsc_bufferSize,
};
use crate::data::formats::Blocks;
use crate::data::options::{Action, Direction};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, PatternUnit, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::csr::{CsrArrays, CsrParameters, DeviceCsr};
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, ColBlockDimA, Csr2cscAlg, RowBlockDimA};

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2csc", "conversion", |fields| {
        ToColumns::declare(Converter::Csr2csc, fields)
    })
    .named(|name| typed(name, &[Field::M, Field::N, Field::Action, BaseA])),
    &routine("csr2csc_ex2", "conversion", |fields| {
        ToColumns::declare(Converter::Csr2cscEx2(fields.algorithm_up_to(Csr2cscAlg, 2)), fields)
    })
    .named(|name| {
        typed(name, &[Field::M, Field::N, Field::Action, BaseA]);
        name.number(name.record.float(Csr2cscAlg));
    }),
    &routine("gebsr2gebsc", "conversion", |fields| {
        let (height, width) = (fields.positive(RowBlockDimA), fields.positive(ColBlockDimA));
        ToColumns::declare(Converter::Gebsr2gebsc { height, width }, fields)
    })
    .named(|name| {
        typed(
            name,
            &[Field::M, Field::N, RowBlockDimA, ColBlockDimA, Field::Action, BaseA],
        )
    }),
];

#[derive(Clone, Copy)]
enum Converter {
    Csr2csc,
    Csr2cscEx2(Algorithm),
    Gebsr2gebsc { height: usize, width: usize },
}

struct ToColumns {
    converter: Converter,
    a: CsrParameters,
    action: Action,
}

impl ToColumns {
    fn declare(converter: Converter, fields: &mut Fields) -> Box<dyn Test> {
        let a = CsrParameters::declare(fields, Field::M, Field::N);
        Box::new(Self {
            converter,
            a,
            action: fields.choice(Field::Action),
        })
    }

    /// The `row_ptr` of `c` runs over columns, and its `col_ind` holds rows.
    fn call(&self, session: &mut Session, matrix: &Sparse, a: DeviceCsr, c: DeviceCsr) -> CaseResult {
        let (handle, m, n) = (session.handle, matrix.rows, matrix.cols);
        let (ty, base, action) = (self.a.ty, self.a.base, self.action);
        match self.converter {
            Converter::Csr2csc => session.compute(hipsparseXcsr2csc {
                handle,
                m,
                n,
                nnz: a.nnz,
                csrSortedVal: a.values,
                csrSortedRowPtr: a.row_ptr,
                csrSortedColInd: a.col_ind,
                cscSortedVal: c.values,
                cscSortedRowInd: c.col_ind,
                cscSortedColPtr: c.row_ptr,
                copyValues: action,
                idxBase: base,
            }),
            Converter::Csr2cscEx2(alg) => {
                let buffer = session.workspace(|size| hipsparseCsr2cscEx2_bufferSize {
                    handle,
                    m,
                    n,
                    nnz: a.nnz,
                    csrVal: a.values,
                    csrRowPtr: a.row_ptr,
                    csrColInd: a.col_ind,
                    cscVal: c.values,
                    cscColPtr: c.row_ptr,
                    cscRowInd: c.col_ind,
                    valType: ty,
                    copyValues: action,
                    idxBase: base,
                    alg,
                    pBufferSizeInBytes: size,
                })?;
                session.compute(hipsparseCsr2cscEx2 {
                    handle,
                    m,
                    n,
                    nnz: a.nnz,
                    csrVal: a.values,
                    csrRowPtr: a.row_ptr,
                    csrColInd: a.col_ind,
                    cscVal: c.values,
                    cscColPtr: c.row_ptr,
                    cscRowInd: c.col_ind,
                    valType: ty,
                    copyValues: action,
                    idxBase: base,
                    alg,
                    buffer,
                })
            }
            Converter::Gebsr2gebsc { height, width } => {
                let (mb, nb) = (m / height, n / width);
                let buffer = session.workspace(|size| hipsparseXgebsr2gebsc_bufferSize {
                    handle,
                    mb,
                    nb,
                    nnzb: a.nnz,
                    bsrVal: a.values,
                    bsrRowPtr: a.row_ptr,
                    bsrColInd: a.col_ind,
                    rowBlockDim: height,
                    colBlockDim: width,
                    pBufferSizeInBytes: size,
                })?;
                session.compute(hipsparseXgebsr2gebsc {
                    handle,
                    mb,
                    nb,
                    nnzb: a.nnz,
                    bsrVal: a.values,
                    bsrRowPtr: a.row_ptr,
                    bsrColInd: a.col_ind,
                    rowBlockDim: height,
                    colBlockDim: width,
                    bscVal: c.values,
                    bscRowInd: c.col_ind,
                    bscColPtr: c.row_ptr,
                    copyValues: action,
                    idxBase: base,
                    temp_buffer: buffer,
                })
            }
        }
    }
}

impl Test for ToColumns {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let CsrParameters { ty, ref source, base } = self.a;
        let (matrix, shape) = match self.converter {
            Converter::Csr2csc | Converter::Csr2cscEx2(_) => (source.matrix(inputs, ty)?, (1, 1)),
            Converter::Gebsr2gebsc { height, width } => (
                source.block_matrix(inputs, ty, (height, width), PatternUnit::Blocks)?,
                (height, width),
            ),
        };
        let arrays = CsrArrays::in_blocks(inputs, ty, &matrix, shape, Direction::Row, base)?;
        let by_columns = checks.reference(|| Blocks::of(&matrix, shape, Direction::Row).by_columns());
        let expected = ExpectedCsr::of_blocks(ty, by_columns, base).with_action(self.action);
        expected.check(device, checks, |session| {
            let (a, c) = (arrays.upload(session, A)?, expected.allocate(session)?);
            self.call(session, &matrix, a, c)?;
            Ok(c)
        })
    }
}

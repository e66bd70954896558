//! Tests of `hipsparseXcsr2csc`, `hipsparseCsr2cscEx2` and `hipsparseXgebsr2gebsc`.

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
use crate::routines::sparse::common::csr_matrix::{CsrArrays, CsrParameters, DeviceCsr};
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, ColBlockDimA, Csr2cscAlg, RowBlockDimA};

pub const CSR2CSC: Routine = routine("csr2csc", "conversion", |fields| {
    ToCsc::declare(CscFunction::Csr2csc, fields)
})
.named(|name| typed(name, &[Field::M, Field::N, Field::Action, BaseA]));

pub const CSR2CSC_EX2: Routine = routine("csr2csc_ex2", "conversion", |fields| {
    ToCsc::declare(CscFunction::Csr2cscEx2(fields.algorithm_up_to(Csr2cscAlg, 2)), fields)
})
.named(|name| {
    typed(name, &[Field::M, Field::N, Field::Action, BaseA]);
    name.number(name.record.float(Csr2cscAlg));
});

pub const GEBSR2GEBSC: Routine = routine("gebsr2gebsc", "conversion", |fields| {
    let height = fields.positive(RowBlockDimA);
    let width = fields.positive(ColBlockDimA);
    ToCsc::declare(CscFunction::Gebsr2gebsc { height, width }, fields)
})
.named(|name| {
    typed(
        name,
        &[Field::M, Field::N, RowBlockDimA, ColBlockDimA, Field::Action, BaseA],
    );
});

/// The function under test, with the parameters that only it has.
#[derive(Clone, Copy)]
enum CscFunction {
    Csr2csc,
    Csr2cscEx2(Algorithm),
    Gebsr2gebsc { height: usize, width: usize },
}

/// Checks the conversion of compressed rows to compressed columns, of elements or of blocks.
///
/// The result C is held as the CSR of the transpose: its `row_ptr` has the column offsets, and its `col_ind` the rows.
struct ToCsc {
    function: CscFunction,
    a: CsrParameters,
    action: Action,
}

impl ToCsc {
    fn declare(function: CscFunction, fields: &mut Fields) -> Box<dyn Test> {
        let a = CsrParameters::declare(fields, Field::M, Field::N);
        Box::new(Self {
            function,
            a,
            action: fields.choice(Field::Action),
        })
    }

    fn csr2csc(&self, session: &mut Session, matrix: &Sparse, a: DeviceCsr, c: DeviceCsr) -> CaseResult {
        let Sparse { rows: m, cols: n, .. } = *matrix;
        let handle = session.handle;
        session.compute(hipsparseXcsr2csc {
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
            copyValues: self.action,
            idxBase: self.a.base,
        })
    }

    fn csr2csc_ex2(
        &self,
        session: &mut Session,
        matrix: &Sparse,
        a: DeviceCsr,
        c: DeviceCsr,
        alg: Algorithm,
    ) -> CaseResult {
        let Sparse { rows: m, cols: n, .. } = *matrix;
        let handle = session.handle;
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
            valType: self.a.ty,
            copyValues: self.action,
            idxBase: self.a.base,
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
            valType: self.a.ty,
            copyValues: self.action,
            idxBase: self.a.base,
            alg,
            buffer,
        })
    }

    fn gebsr2gebsc(
        &self,
        session: &mut Session,
        matrix: &Sparse,
        a: DeviceCsr,
        c: DeviceCsr,
        (height, width): (usize, usize),
    ) -> CaseResult {
        let handle = session.handle;
        let mb = matrix.rows / height;
        let nb = matrix.cols / width;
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
            copyValues: self.action,
            idxBase: self.a.base,
            temp_buffer: buffer,
        })
    }
}

impl Test for ToCsc {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let CsrParameters { ty, ref source, base } = self.a;
        let (matrix, shape) = match self.function {
            CscFunction::Csr2csc | CscFunction::Csr2cscEx2(_) => (source.matrix(inputs, ty)?, (1, 1)),
            CscFunction::Gebsr2gebsc { height, width } => (
                source.block_matrix(inputs, ty, (height, width), PatternUnit::Blocks)?,
                (height, width),
            ),
        };
        let arrays = CsrArrays::in_blocks(inputs, ty, &matrix, shape, Direction::Row, base)?;
        let by_columns = checks.reference(|| Blocks::of_columns(&matrix, shape));
        let expected = ExpectedCsr::of_blocks(ty, by_columns, base).with_action(self.action);
        expected.check(runner, checks, |session| {
            let a = arrays.upload(session, A)?;
            let c = expected.allocate(session)?;
            match self.function {
                CscFunction::Csr2csc => self.csr2csc(session, &matrix, a, c)?,
                CscFunction::Csr2cscEx2(alg) => self.csr2csc_ex2(session, &matrix, a, c, alg)?,
                CscFunction::Gebsr2gebsc { .. } => self.gebsr2gebsc(session, &matrix, a, c, shape)?,
            }
            Ok(c)
        })
    }
}

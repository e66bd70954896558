//! The HYB format. It is opaque, so it is judged by what comes back out of it.

use crate::api::call::{Created, Object};
use crate::api::sparse::formats::{hipsparseCreateHybMat, hipsparseXcsr2hyb, hipsparseXhyb2csr};
use crate::api::sparse::{A, C};
use crate::api::status::Status;
use crate::data::options::Partition;
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::csr::{CsrArrays, CsrParameters};
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA};

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2hyb", "conversion", RoundTrip::declare)
        .named(|name| typed(name, &[Field::M, Field::N, BaseA, Field::Part, Field::EllWidth])),
    &routine("hyb2csr", "conversion", RoundTrip::declare).named(|name| typed(name, &[Field::M, Field::N, BaseA])),
];

/// The `ell_width` by which a suite asks for the mean length of a row.
const MEAN_WIDTH: i64 = -33;

pub struct HybParameters {
    pub csr: CsrParameters,
    partition: Partition,
    pub ell_width: i64,
}

impl HybParameters {
    pub fn declare(fields: &mut Fields) -> Self {
        let csr = CsrParameters::declare(fields, Field::M, Field::N);
        Self {
            csr,
            partition: fields.choice(Field::Part),
            ell_width: fields.integer(Field::EllWidth),
        }
    }
}

/// What csr2hyb is given.
pub struct Hyb {
    arrays: CsrArrays,
    m: usize,
    n: usize,
    partition: Partition,
    width: i64,
    /// The ELL part must be refused if its width is negative, or over twice the mean length of a row.
    is_too_wide: bool,
}

pub struct DeviceHyb {
    pub descr: Object,
    pub hyb: Object,
}

impl Hyb {
    /// `width` counts only where the case's partition is the user's.
    pub fn new(parameters: &HybParameters, inputs: &mut Inputs, matrix: &Sparse, width: i64) -> Self {
        let (partition, arrays) = (parameters.partition, parameters.csr.encode(inputs, matrix));
        let taken = match partition {
            Partition::Auto => 0,
            Partition::User => width,
            Partition::Max => matrix.row_lengths().into_iter().max().unwrap_or(0) as i64,
        };
        let widest = (2 * (matrix.nnz() as i64 - 1))
            .checked_div(matrix.rows as i64)
            .filter(|_| matrix.cols > 0);
        let is_too_wide = widest.is_some_and(|widest| taken < 0 || taken > (widest + 1).max(0));
        Self {
            arrays,
            m: matrix.rows,
            n: matrix.cols,
            partition,
            width,
            is_too_wide,
        }
    }

    /// With the library's own choice of width, if the case's must be refused.
    pub fn made_acceptable(self, inputs: &Inputs) -> Self {
        if !self.is_too_wide {
            return self;
        }
        inputs.note("the width of the ELL part is out of range, so the library chose one");
        Self {
            partition: Partition::Auto,
            is_too_wide: false,
            ..self
        }
    }

    pub fn convert(&self, session: &mut Session) -> CaseResult<DeviceHyb> {
        let hyb = session.create(hipsparseCreateHybMat { hybA: Created })?;
        let a = self.arrays.upload(session, A)?.never_null(session, A)?;
        let call = hipsparseXcsr2hyb {
            handle: session.handle,
            m: self.m,
            n: self.n,
            descrA: a.descr,
            csrSortedValA: a.values,
            csrSortedRowPtrA: a.row_ptr,
            csrSortedColIndA: a.col_ind,
            hybA: hyb,
            userEllWidth: self.width,
            partitionType: self.partition,
        };
        session.expect(
            call,
            if self.is_too_wide {
                Status::InvalidValue
            } else {
                Status::Success
            },
        )?;
        Ok(DeviceHyb { descr: a.descr, hyb })
    }
}

struct RoundTrip(HybParameters);

impl RoundTrip {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(HybParameters::declare(fields)))
    }
}

impl Test for RoundTrip {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.0.csr.matrix(inputs)?;
        let width = match self.0.ell_width {
            MEAN_WIDTH => matrix.nnz().checked_div(matrix.rows).unwrap_or(0) as i64,
            width => width,
        };
        let hyb = Hyb::new(&self.0, inputs, &matrix, width);
        if hyb.is_too_wide {
            inputs.note("the width of the ELL part is out of range, so only its refusal is checked");
            device.run(|session| hyb.convert(session))?;
            return checks.nothing_to_compare();
        }
        let expected = ExpectedCsr::new(self.0.csr.ty, matrix, self.0.csr.base);
        expected.check(device, checks, |session| {
            let a = hyb.convert(session)?;
            let c = expected.allocate(session)?.never_null(session, C)?;
            session.compute(hipsparseXhyb2csr {
                handle: session.handle,
                descrA: c.descr,
                hybA: a.hyb,
                csrSortedValA: c.values,
                csrSortedRowPtrA: c.row_ptr,
                csrSortedColIndA: c.col_ind,
            })?;
            Ok(c)
        })
    }
}

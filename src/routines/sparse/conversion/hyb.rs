//! The HYB format. It is opaque, so it is judged by what comes back out of it.

use crate::device::api::sparse::formats::*;
use crate::device::status::Status;
use crate::routines::sparse::typed_prelude::*;

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2hyb", "conversion", round_trip)
        .named(|name| typed(name, &[Field::M, Field::N, BaseA, Field::Part, Field::EllWidth])),
    &routine("hyb2csr", "conversion", round_trip).named(|name| typed(name, &[Field::M, Field::N, BaseA])),
];

/// The `ell_width` by which a suite asks for the mean length of a row.
const MEAN_WIDTH: i64 = -33;

pub struct Hyb {
    stored: Stored,
    shape: (usize, usize),
    partition: Partition,
    width: i64,
    /// The ELL part must be refused if its width is negative, or over twice the mean length of a row.
    is_too_wide: bool,
}

impl Hyb {
    /// `width` counts only where the case's partition is the user's.
    pub fn new(trial: &mut Trial, matrix: &Sparse, width: i64) -> Step<Self> {
        let (partition, stored) = (trial.choice(Field::Part)?, Stored::csr(trial, matrix, trial.choice(BaseA)?));
        let taken = match partition {
            Partition::Auto => 0,
            Partition::User => width,
            Partition::Max => matrix.row_lengths().into_iter().max().unwrap_or(0) as i64,
        };
        let widest = (2 * (matrix.nnz() as i64 - 1)).checked_div(matrix.rows as i64).filter(|_| matrix.cols > 0);
        let is_too_wide = widest.is_some_and(|widest| taken < 0 || taken > (widest + 1).max(0));
        Ok(Self { stored, shape: (matrix.rows, matrix.cols), partition, width, is_too_wide })
    }

    /// With the library's own choice of width, if the case's must be refused.
    pub fn made_acceptable(self, trial: &mut Trial) -> Self {
        if !self.is_too_wide {
            return self;
        }
        trial.note("the width of the ELL part is out of range, so the library chose one");
        Self { partition: Partition::Auto, is_too_wide: false, ..self }
    }

    /// Binds `HYB` to the converted matrix, and `A` to its source.
    pub fn bind(&self, session: &mut Session) -> Step {
        session.create(HYB, &CREATE_HYB, &DESTROY_HYB)?;
        session.set(M, self.shape.0).set(N, self.shape.1).set(PARTITION, self.partition).set(ELL_WIDTH, self.width);
        self.stored.bind(session, A)?;
        if self.stored.columns.bytes.is_empty() {
            // rocSPARSE refuses null arrays here before it learns that there are no entries.
            [A.columns, A.values].into_iter().try_for_each(|param| session.scratch(param, 0))?;
        }
        session.expect(&CSR2HYB, if self.is_too_wide { Status::InvalidValue } else { Status::Success })
    }
}

fn round_trip(trial: &mut Trial) -> Step {
    let matrix = trial.matrix(trial.ty(), Field::M, Field::N)?;
    let width = match trial.case.int(Field::EllWidth) {
        MEAN_WIDTH => matrix.nnz().checked_div(matrix.rows).unwrap_or(0) as i64,
        width => width,
    };
    let hyb = Hyb::new(trial, &matrix, width)?;
    if hyb.is_too_wide {
        trial.note("the width of the ELL part is out of range, so only its refusal is checked");
        trial.on_device(|session| hyb.bind(session))?;
        return trial.nothing_to_compare();
    }
    Wanted::csr(matrix, hyb.stored.base).never_null().check(trial, &HYB2CSR, &|session| hyb.bind(session))
}

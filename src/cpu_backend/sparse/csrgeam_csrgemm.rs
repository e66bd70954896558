//! Implements csrgeam, csrgeam2, csrgemm and csrgemm2.
//!
//! The `Nnz` functions take no values, so they run the same code on zeros.

use std::collections::BTreeMap;

use super::matrix::Rows;
use super::{report_workspace, use_workspace};
use crate::api::param::Param;
use crate::api::sparse::extra::{
    CREATE_CSRGEMM2_INFO, CSRGEAM, CSRGEAM_NNZ, CSRGEAM2, CSRGEAM2_BUFFER_SIZE, CSRGEAM2_NNZ, CSRGEMM, CSRGEMM_NNZ,
    CSRGEMM2, CSRGEMM2_BUFFER_SIZE, CSRGEMM2_NNZ, DESTROY_CSRGEMM2_INFO,
};
use crate::api::sparse::typed::{B, D, INFO, K};
use crate::api::sparse::{A, ALPHA, BETA, Compressed, M, N, OP_A, OP_B};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Operation;

pub const TABLE: &[Entry] = &[
    (&CSRGEAM_NNZ, csrgeam::<f32>),
    (&CSRGEAM, typed!(csrgeam)),
    (&CSRGEAM2_BUFFER_SIZE, report_workspace),
    (&CSRGEAM2_NNZ, csrgeam::<f32>),
    (&CSRGEAM2, typed!(csrgeam)),
    (&CSRGEMM_NNZ, csrgemm::<f32>),
    (&CSRGEMM, typed!(csrgemm)),
    (&CREATE_CSRGEMM2_INFO, |context| context.create(Terms::default())),
    (&DESTROY_CSRGEMM2_INFO, |context| context.destroy()),
    (&CSRGEMM2_BUFFER_SIZE, record_terms),
    (&CSRGEMM2_NNZ, csrgemm2::<f32>),
    (&CSRGEMM2, typed!(csrgemm2)),
];

/// The terms that a csrgemm2 includes. A null alpha or beta in the workspace query omits that term.
#[derive(Clone, Copy, Default)]
struct Terms {
    has_product: bool,
    has_addend: bool,
}

fn record_terms(context: &mut Context) -> CallResult {
    *context.object(INFO)? = Terms {
        has_product: context.address(ALPHA) != 0,
        has_addend: context.address(BETA) != 0,
    };
    report_workspace(context)
}

/// A sparse matrix that is being accumulated, as a map from column to value for each row.
struct Sum<T>(Vec<BTreeMap<usize, T>>);

impl<T: Element> Sum<T> {
    fn new(context: &Context) -> Result<Self, Status> {
        Ok(Self(vec![BTreeMap::new(); context.size(M)?]))
    }

    fn add(
        &mut self,
        context: &mut Context,
        scalar: Param,
        terms: impl Iterator<Item = (usize, usize, T)>,
    ) -> CallResult {
        let factor = if context.takes(scalar) {
            context.scalar(scalar)?
        } else {
            T::one()
        };
        for (row, col, term) in terms {
            *self.0[row].entry(col).or_insert(T::zero()) += factor * term;
        }
        Ok(())
    }

    fn add_matrix(&mut self, context: &mut Context, scalar: Param, params: Compressed) -> CallResult {
        let matrix = Rows::load_csr(context, params, self.0.len(), context.size(N)?)?;
        self.add(context, scalar, matrix.entries())
    }

    fn add_product(&mut self, context: &mut Context, [op_a, op_b]: [Operation; 2]) -> CallResult {
        let m = context.size(M)?;
        let n = context.size(N)?;
        let k = context.size(K)?;
        let mut load = |params, operation: Operation, rows, cols| {
            let (rows, cols) = operation.shape(rows, cols);
            Rows::<T>::load_csr(context, params, rows, cols).map(|matrix| matrix.apply(operation))
        };
        let a = load(A, op_a, m, k)?;
        let b = load(B, op_b, k, n)?;
        let terms = a
            .entries()
            .flat_map(|(row, inner, left)| b.rows[inner].iter().map(move |&(col, right)| (row, col, left * right)));
        self.add(context, ALPHA, terms)
    }

    fn store(self, context: &mut Context) -> CallResult {
        use_workspace(context)?;
        Rows {
            cols: context.size(N)?,
            rows: self.0.into_iter().map(|row| row.into_iter().collect()).collect(),
        }
        .store_result(context)
    }
}

fn csrgeam<T: Element>(context: &mut Context) -> CallResult {
    let mut sum = Sum::<T>::new(context)?;
    sum.add_matrix(context, ALPHA, A)?;
    sum.add_matrix(context, BETA, B)?;
    sum.store(context)
}

fn csrgemm<T: Element>(context: &mut Context) -> CallResult {
    let mut sum = Sum::<T>::new(context)?;
    sum.add_product(context, [context.choice(OP_A)?, context.choice(OP_B)?])?;
    sum.store(context)
}

fn csrgemm2<T: Element>(context: &mut Context) -> CallResult {
    let terms = *context.object::<Terms>(INFO)?;
    let mut sum = Sum::<T>::new(context)?;
    if terms.has_product {
        sum.add_product(context, [Operation::None; 2])?;
    }
    if terms.has_addend {
        sum.add_matrix(context, BETA, D)?;
    }
    sum.store(context)
}

//! Sums and products of two sparse matrices. A function that only counts works on zeros.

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
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Operation;

pub const TABLE: &[Entry] = &[
    (&CSRGEAM_NNZ, add::<f32>),
    (&CSRGEAM, typed!(add)),
    (&CSRGEAM2_BUFFER_SIZE, report_workspace),
    (&CSRGEAM2_NNZ, add::<f32>),
    (&CSRGEAM2, typed!(add)),
    (&CSRGEMM_NNZ, csrgemm::<f32>),
    (&CSRGEMM, typed!(csrgemm)),
    (&CREATE_CSRGEMM2_INFO, |context| context.create(Terms::default())),
    (&DESTROY_CSRGEMM2_INFO, |context| context.destroy()),
    (&CSRGEMM2_BUFFER_SIZE, note_terms),
    (&CSRGEMM2_NNZ, csrgemm2::<f32>),
    (&CSRGEMM2, typed!(csrgemm2)),
];

/// Which of its terms csrgemm2 was given a scalar for.
#[derive(Clone, Copy, Default)]
struct Terms {
    has_product: bool,
    has_addend: bool,
}

fn note_terms(context: &mut Context) -> Done {
    *context.object(INFO)? = Terms {
        has_product: context.address(ALPHA) != 0,
        has_addend: context.address(BETA) != 0,
    };
    report_workspace(context)
}

struct Sum<T>(Vec<BTreeMap<usize, T>>);

impl<T: Element> Sum<T> {
    fn new(context: &Context) -> Result<Self, Status> {
        Ok(Self(vec![BTreeMap::new(); context.size(M)?]))
    }

    fn add(&mut self, context: &mut Context, scalar: Param, terms: impl Iterator<Item = (usize, usize, T)>) -> Done {
        let factor = if context.takes(scalar) {
            context.scalar(scalar)?
        } else {
            T::one()
        };
        terms.for_each(|(row, col, term)| *self.0[row].entry(col).or_insert(T::zero()) += factor * term);
        Ok(())
    }

    fn add_matrix(&mut self, context: &mut Context, scalar: Param, params: Compressed) -> Done {
        let matrix = Rows::load_csr(context, params, self.0.len(), context.size(N)?)?;
        self.add(context, scalar, matrix.entries())
    }

    fn add_product(&mut self, context: &mut Context, [op_a, op_b]: [Operation; 2]) -> Done {
        let (m, n, k) = (context.size(M)?, context.size(N)?, context.size(K)?);
        let mut load = |params, operation: Operation, rows, cols| {
            let (rows, cols) = operation.shape(rows, cols);
            Rows::<T>::load_csr(context, params, rows, cols).map(|matrix| matrix.apply(operation))
        };
        let (a, b) = (load(A, op_a, m, k)?, load(B, op_b, k, n)?);
        let terms = a
            .entries()
            .flat_map(|(row, inner, left)| b.rows[inner].iter().map(move |&(col, right)| (row, col, left * right)));
        self.add(context, ALPHA, terms)
    }

    fn store(self, context: &mut Context) -> Done {
        use_workspace(context)?;
        Rows {
            cols: context.size(N)?,
            rows: self.0.into_iter().map(Vec::from_iter).collect(),
        }
        .store_result(context)
    }
}

fn add<T: Element>(context: &mut Context) -> Done {
    let mut sum = Sum::<T>::new(context)?;
    sum.add_matrix(context, ALPHA, A)?;
    sum.add_matrix(context, BETA, B)?;
    sum.store(context)
}

fn csrgemm<T: Element>(context: &mut Context) -> Done {
    let mut sum = Sum::<T>::new(context)?;
    sum.add_product(context, [context.choice(OP_A)?, context.choice(OP_B)?])?;
    sum.store(context)
}

fn csrgemm2<T: Element>(context: &mut Context) -> Done {
    let (terms, mut sum) = (*context.object::<Terms>(INFO)?, Sum::<T>::new(context)?);
    if terms.has_product {
        sum.add_product(context, [Operation::None; 2])?;
    }
    if terms.has_addend {
        sum.add_matrix(context, BETA, D)?;
    }
    sum.store(context)
}

//! The groups of a grouped gemm, and the arrays in which they are passed.

use crate::api::blas::choices::OPERATIONS;
use crate::api::call::Pointer;
use crate::api::param::Choice;
use crate::api::param::Choices;
use crate::data::array::Array;
use crate::data::options::{Batching, Operation, PointerMode};
use crate::data::scalar::{DataType, Value, real};
use crate::data::spread::Spread;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::{Batch, CaseError, CaseResult, Content, Inputs, Operand, Session};
use crate::routines::blas::level3::gemm_problem::GemmProblem;
use crate::routines::blas::operands::{Matrix, Shape};

/// The number of unused elements between two matrices of a group.
const GAP: usize = 16;

/// The shape and the leading dimension of one of a group's matrices, as it is stored.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: i64,
    pub cols: i64,
    pub ld: i64,
}

/// A batch of products that have the same shape and the same scalars.
pub struct Group {
    pub trans_a: Operation,
    pub trans_b: Operation,
    pub k: i64,
    /// The number of products in the group.
    pub size: i64,
    pub alpha: Value,
    pub beta: Value,
    pub a: Extent,
    pub b: Extent,
    pub c: Extent,
    pub d: Extent,
}

impl Group {
    /// Derives group `index` from the parameters of the first.
    ///
    /// The sequence is upstream's: within each four groups the dimensions grow by one, and every second group swaps N
    /// and T. Here the scalars differ too, which exposes a library that uses those of the wrong group.
    pub fn new(index: usize, first: &GemmProblem, d: &Matrix, size: i64, alpha: Value, beta: Value) -> Self {
        let growth = (index % 4) as i64;
        let [m, n, k, size] = [first.m, first.n, first.k, size].map(|size| size.saturating_add(growth));
        let [trans_a, trans_b] = [first.trans_a, first.trans_b].map(|operation| match operation {
            Operation::None if index % 2 == 1 => Operation::Transpose,
            Operation::Transpose if index % 2 == 1 => Operation::None,
            other => other,
        });
        let extent = |matrix: &Matrix, (rows, cols): Shape| Extent {
            rows,
            cols,
            ld: if matrix.ld > 0 {
                matrix.ld.saturating_add(growth)
            } else {
                rows.max(1)
            },
        };
        Self {
            trans_a,
            trans_b,
            k,
            size: size.max(0),
            alpha: if index % 2 == 1 { -alpha } else { alpha },
            beta: if index % 3 == 1 { -beta } else { beta },
            a: extent(&first.a, trans_a.shape(m, k)),
            b: extent(&first.b, trans_b.shape(k, n)),
            c: extent(&first.c, (m, n)),
            d: extent(d, (m, n)),
        }
    }

    /// Returns whether the library must accept the group's dimensions.
    pub fn is_valid(&self) -> bool {
        [self.a, self.b, self.c, self.d]
            .iter()
            .all(|extent| extent.rows >= 0 && extent.cols >= 0 && extent.ld >= extent.rows)
    }
}

/// The arguments that are arrays with an element for each group.
#[derive(Clone, Copy)]
pub struct GroupArrays {
    pub transa: Pointer,
    pub transb: Pointer,
    pub m: Pointer,
    pub n: Pointer,
    pub k: Pointer,
    pub lda: Pointer,
    pub ldb: Pointer,
    pub ldc: Pointer,
    pub ldd: Pointer,
    pub size: Pointer,
    pub alpha: Pointer,
    pub beta: Pointer,
}

impl GroupArrays {
    pub const NULL: Self = {
        let null = Pointer::NULL;
        Self {
            transa: null,
            transb: null,
            m: null,
            n: null,
            k: null,
            lda: null,
            ldb: null,
            ldc: null,
            ldd: null,
            size: null,
            alpha: null,
            beta: null,
        }
    };

    /// Puts the scalars where the pointer mode says, and the other arrays on the host.
    pub fn upload(
        session: &mut Session,
        groups: &[Group],
        integer_type: DataType,
        scalar_type: DataType,
    ) -> CaseResult<Self> {
        let mut scalars = |name, value_of: fn(&Group) -> Value| {
            let values: Vec<Value> = groups.iter().map(value_of).collect();
            session.buffer_by_mode(name, &Array::from_values(scalar_type, &values), Role::Input)
        };
        let alpha = scalars("alpha", |group| group.alpha)?;
        let beta = scalars("beta", |group| group.beta)?;
        let mut integers = |name, ty, value_of: fn(&Group) -> i64| {
            if ty == DataType::I32 && groups.iter().any(|group| i32::try_from(value_of(group)).is_err()) {
                return Err(CaseError::too_wide(name));
            }
            let values: Vec<Value> = groups.iter().map(|group| real(value_of(group) as f64)).collect();
            session.buffer(name, &Array::from_values(ty, &values), Role::Input, PointerMode::Host)
        };
        Ok(Self {
            transa: integers("transa_array", DataType::I32, |group| number_of(group.trans_a))?,
            transb: integers("transb_array", DataType::I32, |group| number_of(group.trans_b))?,
            m: integers("m_array", integer_type, |group| group.c.rows)?,
            n: integers("n_array", integer_type, |group| group.c.cols)?,
            k: integers("k_array", integer_type, |group| group.k)?,
            lda: integers("lda_array", integer_type, |group| group.a.ld)?,
            ldb: integers("ldb_array", integer_type, |group| group.b.ld)?,
            ldc: integers("ldc_array", integer_type, |group| group.c.ld)?,
            ldd: integers("ldd_array", integer_type, |group| group.d.ld)?,
            size: integers("group_size", integer_type, |group| group.size)?,
            alpha,
            beta,
        })
    }
}

/// Returns rocBLAS's number for `operation`. Unlike an argument, an array's element is not translated for the library.
fn number_of(operation: Operation) -> i64 {
    OPERATIONS
        .member(operation.key())
        .map_or(Choices::UNKNOWN, |member| member.amd.1.into())
}

/// One operand, such as A, of every group. The groups lie one after another in a single array.
pub struct GroupMatrices {
    name: &'static str,
    pub groups: Vec<Operand>,
    array: Array,
    spread: Spread,
}

/// The device addresses of a [`GroupMatrices`].
#[derive(Clone, Copy)]
pub struct UploadedMatrices {
    /// The array that holds every matrix.
    pub elements: Pointer,
    /// The array of pointers to each matrix of each group.
    pub pointers: Pointer,
}

impl GroupMatrices {
    /// Generates `matrix` for every group. `extent` selects that matrix's extent from a group.
    pub fn generate(
        inputs: &mut Inputs,
        matrix: &Matrix,
        groups: &[Group],
        extent: fn(&Group) -> Extent,
        content: Content,
    ) -> CaseResult<Self> {
        let name = matrix.spec.name;
        let ty = matrix.ty();
        let mut operands = Vec::new();
        let mut bytes = Vec::new();
        let mut spread = Spread::default();
        for group in groups {
            let Extent { rows, cols, ld } = extent(group);
            let view = View::matrix(rows as usize, cols as usize, ld as usize);
            let count = group.size as usize;
            let stride = i64::try_from(view.span().saturating_add(GAP)).unwrap_or(i64::MAX);
            inputs.reserve(DataType::I64, count, 0)?;
            let batch = Batch {
                batching: Batching::Strided,
                count,
                stride,
            };
            let operand = Operand::batch(inputs, name, ty, view, content, batch)?;
            spread.append(bytes.len() / ty.size(), &operand.spread);
            bytes.extend_from_slice(&operand.array.bytes);
            operands.push(operand);
        }
        Ok(Self {
            name,
            groups: operands,
            array: Array {
                ty,
                bytes: bytes.into(),
            },
            spread,
        })
    }

    pub fn upload(&self, session: &mut Session, role: Role) -> CaseResult<UploadedMatrices> {
        let elements = session.spread_buffer(self.name, &self.array, &self.spread, role, PointerMode::Device)?;
        let mut start = elements;
        let mut pointers = Vec::new();
        for group in &self.groups {
            let stride_bytes = if group.array.bytes.is_empty() {
                0
            } else {
                group.stride as usize * self.array.ty.size()
            };
            pointers.extend((0..group.count).map(|batch_index| start.plus(batch_index * stride_bytes)));
            start = start.plus(group.array.bytes.len() + group.spread.skipped() * self.array.ty.size());
        }
        Ok(UploadedMatrices {
            elements,
            pointers: session.pointers(&pointers, PointerMode::Device)?,
        })
    }
}

//! The groups of a grouped gemm, and the arrays in which they are passed.

use super::product::Product;
use crate::api::blas::choices::OPERATIONS;
use crate::api::call::Pointer;
use crate::api::param::{Choice, Choices};
use crate::data::array::Array;
use crate::data::options::{Batching, Operation, PointerMode};
use crate::data::scalar::{DataType, Value, real};
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::{Batch, CaseError, CaseResult, Content, Inputs, Operand, Session};
use crate::routines::blas::operands::{Matrix, Shape};

/// Elements between two members of a group.
const GAP: usize = 16;

/// One matrix of a group, as it is stored.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: i64,
    pub cols: i64,
    pub ld: i64,
}

pub struct Group {
    pub trans_a: Operation,
    pub trans_b: Operation,
    pub k: i64,
    pub size: i64,
    pub alpha: Value,
    pub beta: Value,
    pub a: Extent,
    pub b: Extent,
    pub c: Extent,
    pub d: Extent,
}

impl Group {
    /// Upstream's sequence: in each four groups the sizes grow by one, and every second swaps N and T.
    /// Here the scalars differ too, so that a library which takes one group's for another's is found out.
    pub fn new(index: usize, first: &Product, d: &Matrix, size: i64, alpha: Value, beta: Value) -> Self {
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

    pub fn is_valid(&self) -> bool {
        [self.a, self.b, self.c, self.d]
            .iter()
            .all(|of| of.rows >= 0 && of.cols >= 0 && of.ld >= of.rows)
    }
}

/// The arguments that have an element for each group.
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

    /// The scalars lie where the pointer mode says, and the rest on the host.
    pub fn pass(session: &mut Session, groups: &[Group], integer: DataType, scalar: DataType) -> CaseResult<Self> {
        let mut scalars = |name, of: fn(&Group) -> Value| {
            session.buffer_by_mode(
                name,
                &Array::from_values(scalar, &Vec::from_iter(groups.iter().map(of))),
                Role::Input,
            )
        };
        let (alpha, beta) = (
            scalars("alpha", |group| group.alpha)?,
            scalars("beta", |group| group.beta)?,
        );
        let mut integers = |name, ty, of: fn(&Group) -> i64| {
            if ty == DataType::I32 && groups.iter().any(|group| i32::try_from(of(group)).is_err()) {
                return Err(CaseError::too_wide(name));
            }
            let values = Vec::from_iter(groups.iter().map(|group| real(of(group) as f64)));
            session.buffer(name, &Array::from_values(ty, &values), Role::Input, PointerMode::Host)
        };
        Ok(Self {
            transa: integers("transa_array", DataType::I32, |group| number_of(group.trans_a))?,
            transb: integers("transb_array", DataType::I32, |group| number_of(group.trans_b))?,
            m: integers("m_array", integer, |group| group.c.rows)?,
            n: integers("n_array", integer, |group| group.c.cols)?,
            k: integers("k_array", integer, |group| group.k)?,
            lda: integers("lda_array", integer, |group| group.a.ld)?,
            ldb: integers("ldb_array", integer, |group| group.b.ld)?,
            ldc: integers("ldc_array", integer, |group| group.c.ld)?,
            ldd: integers("ldd_array", integer, |group| group.d.ld)?,
            size: integers("group_size", integer, |group| group.size)?,
            alpha,
            beta,
        })
    }
}

/// As rocBLAS numbers it. An array's elements are not translated for the library, as arguments are.
fn number_of(operation: Operation) -> i64 {
    OPERATIONS
        .member(operation.key())
        .map_or(Choices::UNKNOWN, |member| member.amd.1.into())
}

/// One matrix of every group, end to end in one array.
pub struct Matrices {
    name: &'static str,
    pub groups: Vec<Operand>,
    array: Array,
}

#[derive(Clone, Copy)]
pub struct PassedMatrices {
    pub elements: Pointer,
    /// To each member of each group.
    pub pointers: Pointer,
}

impl Matrices {
    pub fn new(
        inputs: &mut Inputs,
        of: &Matrix,
        groups: &[Group],
        extent: fn(&Group) -> Extent,
        content: Content,
    ) -> CaseResult<Self> {
        let (name, ty) = (of.members.name, of.ty());
        let (mut operands, mut bytes) = (Vec::new(), Vec::new());
        for group in groups {
            let Extent { rows, cols, ld } = extent(group);
            let (view, count) = (
                View::matrix(rows as usize, cols as usize, ld as usize),
                group.size as usize,
            );
            let stride = i64::try_from(view.span().saturating_add(GAP)).unwrap_or(i64::MAX);
            inputs.reserve(DataType::I64, count, 0)?;
            let operand = Operand::batch(
                inputs,
                name,
                ty,
                view,
                content,
                Batch {
                    batching: Batching::Strided,
                    count,
                    stride,
                },
            )?;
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
        })
    }

    pub fn pass(&self, session: &mut Session, role: Role) -> CaseResult<PassedMatrices> {
        let elements = session.buffer(self.name, &self.array, role, PointerMode::Device)?;
        let (mut start, mut members) = (elements, Vec::new());
        for group in &self.groups {
            let stride_bytes = if group.array.bytes.is_empty() {
                0
            } else {
                group.stride as usize * self.array.ty.size()
            };
            members.extend((0..group.count).map(|member| start.plus(member * stride_bytes)));
            start = start.plus(group.array.bytes.len());
        }
        Ok(PassedMatrices {
            elements,
            pointers: session.pointers(&members, PointerMode::Device)?,
        })
    }
}

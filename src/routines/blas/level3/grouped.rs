//! gemm_grouped_batched and its `_ex`. As upstream has it, `stride_x` counts the groups.

use crate::data::array::Array;
use crate::data::options::{Operation, PointerMode};
use crate::data::scalar::{DataType, Value, real};
use crate::data::view::View;
use crate::device::api::blas::choices::OPERATIONS;
use crate::device::api::blas::grouped::{
    GROUP_COUNT, GROUP_SIZE, K_ARRAY, LDA_ARRAY, LDB_ARRAY, LDC_ARRAY, LDD_ARRAY, M_ARRAY, N_ARRAY, TRANS_A_ARRAY,
    TRANS_B_ARRAY,
};
use crate::device::api::blas::{self as api, A, ALPHA, ALPHA_TYPE, B, BATCH_COUNT, BETA, C, COMPUTE_TYPE, D, K, M, N};
use crate::device::buffers::Role;
use crate::device::call::Choice;
use crate::device::function::{Batching, Width};
use crate::device::param::{Choices, Element, Param};
use crate::device::status::Status;
use crate::reference::sums::Sums;
use crate::routines::blas::binding::{Early, bind_case, bind_pointers_to_null};
use crate::routines::blas::handle::HandleSetup;
use crate::routines::blas::problem::Problem;
use crate::routines::harness::{Content, Operand, Output, Session, Step, Stop};
use crate::suite::field::Field;

/// Elements between two members of a group.
const GAP: usize = 16;
/// About what a group costs on the host, without its matrices, in decoded values.
const GROUP_OVERHEAD: usize = 32;

/// The stored shape of one matrix of a group.
#[derive(Clone, Copy)]
struct Layout {
    rows: i64,
    cols: i64,
    leading: i64,
}

struct Group {
    op_a: Operation,
    op_b: Operation,
    k: i64,
    size: i64,
    alpha: Value,
    beta: Value,
    a: Layout,
    b: Layout,
    c: Layout,
    d: Layout,
}

impl Group {
    /// Upstream's sequence: in each four groups the sizes grow by one, and every second swaps N and T.
    /// Here the scalars differ too, so that a library which takes one group's for another's is found out.
    fn new(problem: &Problem, index: usize, is_apart: bool) -> Step<Self> {
        let growth = (index % 4) as i64;
        let [m, n, k, size] = problem.ints([M, N, K, BATCH_COUNT]).map(|size| size.saturating_add(growth));
        let operation = |field| {
            problem.choice(field).map(|operation| match operation {
                Operation::None if index % 2 == 1 => Operation::Transpose,
                Operation::Transpose if index % 2 == 1 => Operation::None,
                other => other,
            })
        };
        let layout = |operand: api::Operand, (rows, cols): (i64, i64)| match problem.ints([operand.step]) {
            [given] if given > 0 => Layout { rows, cols, leading: given.saturating_add(growth) },
            _ => Layout { rows, cols, leading: rows.max(1) },
        };
        let (op_a, op_b) = (operation(Field::TransA)?, operation(Field::TransB)?);
        let (alpha, beta) = problem.factors();
        Ok(Self {
            op_a,
            op_b,
            k,
            size: size.max(0),
            alpha: if index % 2 == 1 { -alpha } else { alpha },
            beta: if index % 3 == 1 { -beta } else { beta },
            a: layout(A, op_a.shape(m, k)),
            b: layout(B, op_b.shape(k, n)),
            c: layout(C, (m, n)),
            d: layout(if is_apart { D } else { C }, (m, n)),
        })
    }

    fn is_valid(&self) -> bool {
        [self.a, self.b, self.c, self.d].iter().all(|of| of.rows >= 0 && of.cols >= 0 && of.leading >= of.rows)
    }
}

/// The arguments that have an element for each group.
struct GroupArrays {
    count: usize,
    on_host: Vec<(Param, Array)>,
    /// These lie where the pointer mode says.
    scalars: [(Param, Array); 2],
}

impl GroupArrays {
    fn new(problem: &Problem, groups: &[Group]) -> Step<Self> {
        let integer = if problem.variant.width == Width::Bits64 { DataType::I64 } else { DataType::I32 };
        let integers = |param: Param, ty, of: fn(&Group) -> i64| {
            if ty == DataType::I32 && groups.iter().any(|group| i32::try_from(of(group)).is_err()) {
                return Err(Stop::Skip(format!("`{}` does not fit the 32-bit interface", param.name)));
            }
            Ok((param, Array::of_values(ty, &Vec::from_iter(groups.iter().map(|group| real(of(group) as f64))))))
        };
        let scalars = |param, tag, of: fn(&Group) -> Value| {
            (param, Array::of_values(problem.type_at(param, tag), &Vec::from_iter(groups.iter().map(of))))
        };
        let on_host = vec![
            integers(TRANS_A_ARRAY, DataType::I32, |group| number_of(group.op_a))?,
            integers(TRANS_B_ARRAY, DataType::I32, |group| number_of(group.op_b))?,
            integers(M_ARRAY, integer, |group| group.c.rows)?,
            integers(N_ARRAY, integer, |group| group.c.cols)?,
            integers(K_ARRAY, integer, |group| group.k)?,
            integers(LDA_ARRAY, integer, |group| group.a.leading)?,
            integers(LDB_ARRAY, integer, |group| group.b.leading)?,
            integers(LDC_ARRAY, integer, |group| group.c.leading)?,
            integers(LDD_ARRAY, integer, |group| group.d.leading)?,
            integers(GROUP_SIZE, integer, |group| group.size)?,
        ];
        let scalars =
            [scalars(ALPHA, ALPHA_TYPE, |group| group.alpha), scalars(BETA, COMPUTE_TYPE, |group| group.beta)];
        Ok(Self { count: groups.len(), on_host, scalars })
    }

    fn bind(&self, session: &mut Session) -> Step {
        session.set(GROUP_COUNT, self.count);
        for (param, array) in &self.on_host {
            session.buffer(*param, array, Role::Input, PointerMode::Host)?;
        }
        self.scalars.iter().try_for_each(|(param, array)| session.by_mode(*param, array, Role::Input).map(drop))
    }
}

/// As rocBLAS numbers it. An array's elements are not translated for the library, as arguments are.
fn number_of(operation: Operation) -> i64 {
    OPERATIONS.member(operation.key()).map_or(Choices::UNKNOWN, |member| member.amd.1.into())
}

/// One matrix of every group, end to end in one array.
struct Matrices {
    param: Param,
    groups: Vec<Operand>,
    array: Array,
}

impl Matrices {
    fn new(
        problem: &mut Problem,
        of: api::Operand,
        groups: &[Group],
        layout: fn(&Group) -> Layout,
        content: Content,
    ) -> Step<Self> {
        let ty = problem.type_of(of);
        let mut all = Self { param: of.data, groups: Vec::new(), array: Array::poisoned(ty, 0) };
        for group in groups {
            let Layout { rows, cols, leading } = layout(group);
            let view = View::matrix(rows as usize, cols as usize, leading as usize);
            let stride = i64::try_from(view.span().saturating_add(GAP)).unwrap_or(i64::MAX);
            problem.reserve(DataType::I64, group.size as usize, 0)?;
            let operand =
                problem.batch(of.data, ty, view, content, (Batching::Strided, group.size as usize, stride))?;
            all.array.bytes.extend_from_slice(&operand.array.bytes);
            all.groups.push(operand);
        }
        Ok(all)
    }

    fn bind(&self, session: &mut Session, role: Role) -> Step {
        let (mut start, mut bytes) = (session.buffer(self.param, &self.array, role, PointerMode::Device)?, Vec::new());
        for group in &self.groups {
            let step = if group.array.bytes.is_empty() { 0 } else { group.stride as usize * self.array.ty.size() };
            bytes.extend((0..group.count).flat_map(|member| (start + (member * step) as u64).to_ne_bytes()));
            start += group.array.bytes.len() as u64;
        }
        let pointers = Param::pointer("array of pointers", Element::Void);
        session.input(pointers, &Array { ty: DataType::I64, bytes })?;
        session.alias(self.param, pointers);
        Ok(())
    }
}

pub fn gemm_grouped(problem: &mut Problem) -> Step {
    let (case, function) = (problem.case.clone(), problem.function);
    let count = if problem.is_probing || problem.omits_unread { 2 } else { case.int(Field::StrideX) };
    if count <= 0 {
        let early = if count < 0 { Early::InvalidSize } else { Early::QuickReturn };
        return problem.returns_early_with(early, &|session| Ok(_ = session.set(GROUP_COUNT, count.max(-1))));
    }
    problem.reserve(DataType::I8, 0, (count as usize).saturating_mul(GROUP_OVERHEAD))?;
    let is_apart = problem.takes(D.data) && case.flag(Field::Outofplace);
    let groups = (0..count as usize).map(|index| Group::new(problem, index, is_apart)).collect::<Step<Vec<_>>>()?;
    let arrays = GroupArrays::new(problem, &groups)?;
    let bind_groups = |session: &mut Session| {
        bind_pointers_to_null(session, function);
        bind_case(session, &case, function)?;
        arrays.bind(session)
    };
    // Groups are checked in order, and a valid one needs its matrices.
    let placeholders = [A, B, C, D].map(|operand| operand.data);
    if !groups.iter().all(Group::is_valid) {
        problem.on_device(|session| {
            bind_groups(session)?;
            placeholders.into_iter().try_for_each(|param| session.scratch(param, 1))?;
            session.expect(function, Status::InvalidSize)
        })?;
        return problem.nothing_to_compare();
    }

    let ((alpha, beta), precision) = (problem.factors(), problem.precision(A, C));
    let longest_sum = groups.iter().map(|group| group.k).max().unwrap_or(0);
    let (a_content, b_content) = (problem.factor_content(longest_sum, precision), problem.multiplied_by(alpha));
    let a = Matrices::new(problem, A, &groups, |group| group.a, a_content)?;
    let b = Matrices::new(problem, B, &groups, |group| group.b, b_content)?;
    let c = Matrices::new(problem, C, &groups, |group| group.c, Content::unless_zero(beta))?;
    let d = is_apart.then(|| Matrices::new(problem, D, &groups, |group| group.d, Content::Unread)).transpose()?;
    let (result, handle) = (d.as_ref().unwrap_or(&c), HandleSetup::of(problem, function)?);
    let outputs = problem.in_each_mode(|session| {
        handle.apply(session)?;
        bind_groups(session)?;
        [&a, &b].into_iter().chain(is_apart.then_some(&c)).try_for_each(|input| input.bind(session, Role::Input))?;
        result.bind(session, Role::Output)?;
        handle.compute(session.alias(D.data, result.param), function)?;
        session.read(result.param)
    })?;

    let mut start = 0;
    for (index, (group, operand)) in groups.iter().zip(&result.groups).enumerate() {
        let bytes = start..start + operand.array.bytes.len();
        start = bytes.end;
        let part = |output: &Output| {
            let array = Array { ty: output.array.ty, bytes: output.array.bytes[bytes.clone()].to_vec() };
            Output { array, ..*output }
        };
        problem.compare_operand(operand, &Vec::from_iter(outputs.iter().map(part)), |member| {
            let [a, b, c] = [&a, &b, &c].map(|matrices| matrices.groups[index].member(member));
            Sums::product(&a.apply(group.op_a), &b.apply(group.op_b))
                .update(group.alpha, group.beta, c)
                .within(precision)
        })?;
    }
    Ok(())
}

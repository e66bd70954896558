//! The call sequence that SpMV, SpMM, SDDMM, SpSV and SpSM share: size a workspace, prepare, compute.

use super::dense::Arrangement;
use super::prelude::*;

/// What upstream's batched routines use, whatever their suites say.
const DEFAULT_BATCH_COUNT: usize = 3;

/// The functions, parameters and fields by which those operations differ.
pub struct Calls {
    pub buffer_size: &'static Function,
    pub prepare: &'static Function,
    pub compute: &'static Function,
    /// Whether a caller may leave `prepare` out.
    pub is_preparing_optional: bool,
    pub sparse: Param,
    /// The descriptors of the two dense operands.
    pub dense: [Param; 2],
    /// The order and the leading dimension of each; `None` for vectors.
    pub arrangements: Option<[(Field, Field); 2]>,
    /// The array that holds the result.
    pub result: Param,
    pub algorithm: (Param, Field),
}

/// Everything about one operation but its data.
#[derive(Clone, Copy)]
pub struct Options {
    pub calls: &'static Calls,
    pub precision: Precision,
    pub operations: [Operation; 2],
    pub arrangements: [Option<Arrangement>; 2],
    pub alpha: Value,
    pub beta: Value,
    algorithm: i64,
    /// How many there are in a batch; 1 for no batch.
    products: usize,
    prepares: bool,
}

impl Options {
    pub fn of(trial: &Trial, calls: &'static Calls, precision: Precision) -> Step<Self> {
        let arrangement =
            |dense: usize| calls.arrangements.map(|fields| Arrangement::of(trial, fields[dense])).transpose();
        let op_b = if calls.arrangements.is_some() { trial.choice(TransB)? } else { Operation::None };
        let declines = trial.case.has(Field::CallPreprocess) && !trial.case.flag(Field::CallPreprocess);
        Ok(Self {
            calls,
            precision,
            operations: [trial.choice(TransA)?, op_b],
            arrangements: [arrangement(0)?, arrangement(1)?],
            alpha: trial.alpha(),
            beta: trial.beta(),
            algorithm: trial.case.int(calls.algorithm.1),
            products: 1,
            prepares: !(declines && calls.is_preparing_optional),
        })
    }

    /// With `counts` members in the dense operands.
    pub fn batched(mut self, counts: [usize; 2]) -> Self {
        self.arrangements.iter_mut().flatten().zip(counts).for_each(|(arrangement, count)| arrangement.count = count);
        Self { products: counts[0].max(counts[1]), ..self }
    }

    /// The options of `turn`, for a descriptor that is used again and again. Each turn changes `op(A)`, every
    /// second one `op(B)`, and each takes the next of `algorithms`.
    pub fn for_turn(self, turn: usize, algorithms: &[i64]) -> Self {
        let operation = |number: usize| [Operation::None, Operation::Transpose][number % 2];
        // A transposed product is added up in the output, and would round at every step in a narrow one.
        let op_a = operation(if self.precision.output == self.precision.compute { turn } else { 0 });
        let op_b = operation(if self.calls.arrangements.is_some() { turn / 2 } else { 0 });
        Self { operations: [op_a, op_b], algorithm: algorithms[turn % algorithms.len()], ..self }
    }

    pub fn bind(&self, session: &mut Session) -> Step {
        session.set(OP_A, self.operations[0]).set(OP_B, self.operations[1]);
        session.set(POINTER_MODE, session.mode);
        session.set(COMPUTE_TYPE, self.precision.compute).set(self.calls.algorithm.0, self.algorithm);
        session.scalar(ALPHA, self.precision.compute, self.alpha)?;
        // A solve has no beta, so its result does not count as one that must be left unread.
        let has_beta = self.calls.compute.params.iter().any(|param| param.id == BETA.id);
        if has_beta { session.scalar(BETA, self.precision.compute, self.beta) } else { Ok(()) }
    }

    /// Uploads the dense operands and binds their descriptors. The first is always an input.
    pub fn bind_dense(&self, session: &mut Session, operands: [&DnOperand; 2], second: Role) -> Step {
        for ((operand, param), role) in operands.into_iter().zip(self.calls.dense).zip([Role::Input, second]) {
            operand.bind(session, param, role)?;
            if self.products > 1 {
                operand.set_batch(session.alias(DN_MAT, param), self.products)?;
            }
        }
        Ok(())
    }

    pub fn prepare(&self, session: &mut Session) -> Step {
        if self.prepares { session.call(self.calls.prepare) } else { Ok(()) }
    }

    pub fn compute(&self, session: &mut Session) -> Step<Output> {
        session.compute(self.calls.compute)?;
        session.read(self.calls.result)
    }
}

/// The members of the two factors in each way of batching a product: one shared, the other, or neither.
pub fn batch_modes(trial: &Trial) -> [[usize; 2]; 3] {
    let count = trial.size(Field::BatchCount).ok().filter(|&count| count > 1).unwrap_or(DEFAULT_BATCH_COUNT);
    [[1, count], [count, 1], [count, count]]
}

/// Binds a workspace of the size that `query` asks for, and gives that size. An empty one is null, as
/// `hipMalloc(0)` gives: hipSPARSE's SpMV refuses any other.
pub fn workspace(session: &mut Session, query: &'static Function) -> Step<usize> {
    let bytes = session.workspace_size(query)?;
    bind_workspace(session, bytes).map(|()| bytes)
}

fn bind_workspace(session: &mut Session, bytes: usize) -> Step {
    session.set(BUFFER, Arg::NULL);
    if bytes == 0 { Ok(()) } else { session.scratch(BUFFER, bytes) }
}

/// One operation on a sparse matrix that has its descriptor already.
pub trait Problem: Sync {
    fn options(&self) -> &Options;
    /// Binds all else that it needs but its options and a workspace.
    fn bind(&self, session: &mut Session) -> Step;
    fn compare(&self, trial: &mut Trial, outputs: &[Output]) -> Step;
}

/// Each of `problems` in turn on one descriptor of `matrix`, and each with a workspace of its own.
pub fn in_turn(trial: &mut Trial, matrix: &SpMat, problems: &[&dyn Problem]) -> Step {
    run(trial, matrix, problems, 1)
}

/// As `in_turn`, and then all again in a single workspace, with no query of its size.
pub fn in_turn_twice(trial: &mut Trial, matrix: &SpMat, problems: &[impl Problem]) -> Step {
    run(trial, matrix, &problems.iter().map(|problem| problem as &dyn Problem).collect::<Vec<_>>(), 2)
}

fn run(trial: &mut Trial, matrix: &SpMat, problems: &[&dyn Problem], rounds: usize) -> Step {
    let turns = |session: &mut Session| {
        let Options { calls, products, .. } = *problems[0].options();
        matrix.bind(session, calls.sparse)?;
        if products > 1 {
            matrix.set_batch(session.alias(SP_MAT, calls.sparse), matrix.members.len(), products)?;
        }
        let (mut outputs, mut largest) = (Vec::new(), 0);
        for (turn, problem) in problems.iter().cycle().take(rounds * problems.len()).enumerate() {
            let options = problem.options();
            options.bind(session)?;
            problem.bind(session)?;
            if turn < problems.len() {
                largest = largest.max(workspace(session, options.calls.buffer_size)?);
            } else if turn == problems.len() {
                bind_workspace(session, largest)?;
            }
            options.prepare(session)?;
            outputs.push(options.compute(session)?);
        }
        Ok(outputs)
    };
    // The host pointer mode comes first, so a limit met only now is on this mode alone.
    let passes = trial.on_device(|session| match turns(session) {
        Err(Stop::Skip(_)) if session.mode == PointerMode::Device => Ok(Vec::new()),
        outputs => outputs,
    })?;
    if passes.iter().any(Vec::is_empty) {
        trial.note("the library takes this call only in host pointer mode");
    }
    let mut outputs: Vec<Vec<Output>> = problems.iter().map(|_| Vec::new()).collect();
    for (turn, output) in passes.into_iter().flat_map(|pass| pass.into_iter().enumerate()) {
        outputs[turn % problems.len()].push(output);
    }
    problems.iter().zip(&outputs).try_for_each(|(problem, outputs)| problem.compare(trial, outputs))
}

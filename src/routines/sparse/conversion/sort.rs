//! Sorts: shuffled entries must come back in order, with the permutation that did it.

use crate::device::api::sparse::conversion::*;
use crate::device::call::Arg;
use crate::device::param::Param;
use crate::routines::sparse::typed_prelude::*;
use crate::suite::field::Field::Permute;

pub const ROUTINES: &[&Routine] = &[
    &routine("csrsort", "conversion", |trial| sort_lines(trial, Operation::None, [&CSRSORT_BUFFER_SIZE, &CSRSORT]))
        .named(|name| typed(name, &[Field::M, Field::N, Permute, BaseA])),
    &routine("cscsort", "conversion", |trial| {
        sort_lines(trial, Operation::Transpose, [&CSCSORT_BUFFER_SIZE, &CSCSORT])
    })
    .named(|name| typed(name, &[Field::M, Field::N, Permute, BaseA])),
    &routine("coosort", "conversion", coosort).named(|name| typed(name, &[Field::M, Field::N, TransA, Permute, BaseA])),
    &routine("csru2csr", "conversion", csru2csr).named(|name| typed(name, &[Field::M, Field::N, BaseA])),
];

struct Shuffled {
    /// With a row for each line that is sorted, so transposed where those are columns.
    lines: Sparse,
    shape: (usize, usize),
    base: Base,
    offsets: Array,
    /// Where each sorted entry is put, which is also the permutation that sorts it back.
    places: Vec<usize>,
}

impl Shuffled {
    /// Each entry stays in its line.
    fn new(trial: &mut Trial, operation: Operation) -> Step<Self> {
        let (matrix, base) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice::<Base>(BaseA)?);
        let (lines, mut places) = (matrix.apply(operation), (0..matrix.nnz()).collect::<Vec<_>>());
        (0..lines.rows).for_each(|line| trial.random.shuffle(&mut places[lines.span(line)]));
        let offsets = Array::of_indices(DataType::I32, &lines.offsets, base.offset());
        Ok(Self { lines, shape: (matrix.rows, matrix.cols), base, offsets, places })
    }

    fn shuffle<T: Copy>(&self, sorted: &[T]) -> Vec<T> {
        let mut shuffled = sorted.to_vec();
        self.places.iter().zip(sorted).for_each(|(&place, &item)| shuffled[place] = item);
        shuffled
    }

    fn encode(&self, sorted: &[usize]) -> Array {
        Array::of_indices(DataType::I32, &self.shuffle(sorted), self.base.offset())
    }

    fn bind(&self, session: &mut Session) -> Step {
        describe(session.set(M, self.shape.0).set(N, self.shape.1).set(A.nnz, self.places.len()), A, self.base)?;
        session.input(A.offsets, &self.offsets)
    }

    /// Has the library sort each array of indices, which is given here as it must come back.
    fn check(
        &self,
        trial: &mut Trial,
        sorted: &[(Param, &[usize])],
        [buffer_size, sort]: [&'static Function; 2],
    ) -> Step {
        let mut arrays: Vec<_> =
            sorted.iter().map(|&(param, indices)| (param, self.encode(indices), indices, self.base.offset())).collect();
        if trial.case.flag(Permute) || trial.is_probing {
            let identity: Vec<usize> = (0..self.places.len()).collect();
            arrays.push((PERMUTATION, Array::of_indices(DataType::I32, &identity, 0), &self.places, 0));
        }
        let outputs = trial.on_device(|session| {
            self.bind(session.set(PERMUTATION, Arg::NULL))?;
            arrays.iter().try_for_each(|(param, array, ..)| session.in_out(*param, array))?;
            session.workspace(buffer_size)?;
            session.compute(sort)?;
            arrays.iter().map(|(param, ..)| session.read(*param)).collect::<Step<Vec<_>>>()
        })?;
        let mut pairs = outputs.iter().flat_map(|outputs| outputs.iter().zip(&arrays));
        pairs.try_for_each(|(output, (.., indices, base))| trial.compare_indices(output, indices, *base))
    }
}

fn sort_lines(trial: &mut Trial, operation: Operation, functions: [&'static Function; 2]) -> Step {
    let shuffled = Shuffled::new(trial, operation)?;
    shuffled.check(trial, &[(A.columns, &shuffled.lines.columns)], functions)
}

/// By row, or with a transposed `transA` by column.
fn coosort(trial: &mut Trial) -> Step {
    let operation = trial.choice::<Operation>(TransA)?;
    let mut shuffled = Shuffled::new(trial, operation)?;
    trial.random.shuffle(&mut shuffled.places);
    let (major, minor) = operation.shape(ROW_INDICES, A.columns);
    let sort = if operation == Operation::None { &COOSORT_BY_ROW } else { &COOSORT_BY_COLUMN };
    shuffled.check(
        trial,
        &[(major, &shuffled.lines.row_indices()), (minor, &shuffled.lines.columns)],
        [&COOSORT_BUFFER_SIZE, sort],
    )
}

/// Sorts columns and values, and then has csr2csru put them back.
fn csru2csr(trial: &mut Trial) -> Step {
    let shuffled = Shuffled::new(trial, Operation::None)?;
    let (Sparse { columns, values, .. }, base) = (&shuffled.lines, shuffled.base.offset());
    let given = (shuffled.encode(columns), Array::of_values(trial.ty(), &shuffled.shuffle(values)));
    let outputs = trial.on_device(|session| {
        shuffled.bind(session)?;
        session.in_out(A.columns, &given.0)?;
        session.in_out(A.values, &given.1)?;
        bind_info(session, &CREATE_CSRU2CSR_INFO, &DESTROY_CSRU2CSR_INFO)?;
        session.workspace(&CSRU2CSR_BUFFER_SIZE)?;
        session.compute(&CSRU2CSR)?;
        let sorted = [session.read(A.columns)?, session.read(A.values)?];
        session.call(&CSR2CSRU)?;
        Ok((sorted, [session.read(A.columns)?, session.read(A.values)?]))
    })?;
    outputs.iter().try_for_each(|(sorted, restored)| {
        trial.compare_indices(&sorted[0], columns, base)?;
        trial.compare_exactly(&sorted[1], values)?;
        trial.compare_exactly(&restored[0], &given.0.values())?;
        trial.compare_exactly(&restored[1], &given.1.values())
    })
}

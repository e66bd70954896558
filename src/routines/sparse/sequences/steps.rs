//! The steps of a sequence, and the state machine that turns them into what each turn must do.

use super::versions::Version;
use crate::api::param::choices;
use crate::data::options::{Fill, Operation};
use crate::harness::parameters::Fields;
use crate::suite::field::{Field, Role};

/// The change that comes before one computation. The discriminants are the values of a suite's `step` fields.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    /// There is no step, and no computation.
    None,
    /// Only the dense operands are new.
    Compute,
    /// The same matrix is analysed again.
    Analyse,
    /// The call is first made with each bad argument.
    Refusal,
    /// The array of values is overwritten.
    NewValues,
    /// New values come in a new array.
    MoveValues,
    /// New values, and the same pattern, come in new arrays.
    MoveArrays,
    /// Another matrix with the same sizes comes in new arrays.
    NewPattern,
    /// The array of values is overwritten with those of a singular matrix.
    ZeroPivot,
    /// `op(A)` changes between A and its transpose.
    Transpose,
    OtherTriangle,
    OtherAlgorithm,
    Spmv,
    Spmm,
    Spsv,
    Spsm,
}

choices!(Step);

/// The routine that uses the object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum User {
    Spmv,
    Spmm,
    Spsv,
    Spsm,
    TypedSolver,
    Factorisation,
}

impl User {
    /// Returns the steps that an object of this routine allows.
    fn steps(self) -> Vec<Step> {
        use Step as S;
        let common = [S::None, S::Compute, S::Analyse, S::Refusal];
        let changes = [S::NewValues, S::MoveValues, S::MoveArrays, S::NewPattern];
        let own: &[Step] = match self {
            Self::Factorisation => &[S::ZeroPivot],
            Self::TypedSolver => &[S::ZeroPivot, S::Transpose, S::OtherTriangle],
            // The generic API reports no pivot.
            Self::Spmv | Self::Spmm | Self::Spsv | Self::Spsm => &[
                S::Transpose,
                S::OtherTriangle,
                S::OtherAlgorithm,
                S::Spmv,
                S::Spmm,
                S::Spsv,
                S::Spsm,
            ],
        };
        [&common, &changes, own].concat()
    }

    /// Returns whether this is a solver. The headers promise a solver's analysis only for the very same matrix, while that
    /// of a product or a factorisation holds for its pattern.
    fn is_solver(self) -> bool {
        matches!(self, Self::Spsv | Self::Spsm | Self::TypedSolver)
    }
}

/// The choices that one analysis holds for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub user: User,
    pub op_a: Operation,
    /// The number of times that a product's algorithm has changed, modulo [`ALGORITHMS`].
    pub algorithm: usize,
}

/// The number of algorithms that a product cycles through.
pub const ALGORITHMS: usize = 3;

/// One step, with all that follows from it.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub step: Step,
    pub version: Version,
    pub delivery: Delivery,
    pub usage: Usage,
    pub fill: Fill,
    /// True if no earlier analysis holds for this turn, so that it makes the size query and the analysis.
    pub analyses: bool,
}

/// The way in which a turn gives the library its matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delivery {
    /// The matrix is in place already, as that of the first turn always is.
    Unchanged,
    OverwriteValues,
    NewValueArray,
    NewArrays,
}

/// Reads the steps of a sequence that starts with `first`, and returns its turns.
///
/// It fixes the fields that the steps take over, so call it before the routine reads them.
pub fn declare(fields: &mut Fields, first: User) -> Vec<Turn> {
    for field in [
        Field::Pivot,
        Field::DiagType,
        Field::FillMode,
        Field::TransA,
        Field::Numericboost,
    ] {
        fields.fix(field, 0);
    }
    let has_file = fields.context.has_given_matrix || fields.matrix_name().is_some();
    fields.require(!has_file, "a sequence generates its own matrices");
    let size = fields.size(Field::M);
    fields.require(size > 0, "a sequence needs a matrix that is not empty");
    let allowed = first.steps();
    let steps = Role::Step.fields().map(|field| fields.choice_among(field, &allowed));
    let turns = turns_of(steps, first);
    fields.require(!turns.is_empty(), "a sequence needs at least one step");
    turns
}

fn turns_of(steps: impl Iterator<Item = Step>, first: User) -> Vec<Turn> {
    let mut state = State {
        version: Version::FIRST,
        usage: Usage {
            user: first,
            op_a: Operation::None,
            algorithm: 0,
        },
        fill: Fill::Lower,
        analysed: Vec::new(),
    };
    steps
        .filter(|&step| step != Step::None)
        .map(|step| state.take(step))
        .collect()
}

/// The state of the object between two turns.
struct State {
    version: Version,
    usage: Usage,
    fill: Fill,
    /// The usages whose analyses still hold. It is empty only before the first turn.
    analysed: Vec<Usage>,
}

impl State {
    fn take(&mut self, step: Step) -> Turn {
        let delivery = match step {
            _ if self.analysed.is_empty() => Delivery::Unchanged,
            Step::NewValues | Step::ZeroPivot => Delivery::OverwriteValues,
            Step::MoveValues => Delivery::NewValueArray,
            Step::MoveArrays | Step::NewPattern => Delivery::NewArrays,
            // The last factors have overwritten the values.
            _ if self.usage.user == User::Factorisation => Delivery::OverwriteValues,
            _ => Delivery::Unchanged,
        };
        let before = (self.version, self.fill);
        self.change(step);
        if (self.version, self.fill) != before {
            self.analysed.retain(|usage| !usage.user.is_solver());
        }
        let mut usage = self.usage;
        if usage.user.is_solver() {
            usage.algorithm = 0;
        }
        match step {
            Step::NewPattern => self.analysed.clear(),
            Step::Analyse => self.analysed.retain(|&analysed| analysed != usage),
            // An info object holds one analysis, while each generic solve has a descriptor of its own.
            Step::Transpose if usage.user == User::TypedSolver => self.analysed.clear(),
            _ => {}
        }
        let analyses = !self.analysed.contains(&usage);
        if analyses {
            self.analysed.push(usage);
        }
        Turn {
            step,
            version: self.version,
            delivery,
            usage,
            fill: self.fill,
            analyses,
        }
    }

    fn change(&mut self, step: Step) {
        let usage = &mut self.usage;
        match step {
            Step::None | Step::Compute | Step::Analyse | Step::Refusal => {}
            Step::NewValues | Step::MoveValues | Step::MoveArrays => self.version = self.version.with_new_values(),
            Step::NewPattern => self.version = self.version.with_new_pattern(),
            Step::ZeroPivot => self.version = self.version.with_zero_pivot(),
            Step::Transpose if usage.op_a == Operation::None => usage.op_a = Operation::Transpose,
            Step::Transpose => usage.op_a = Operation::None,
            Step::OtherTriangle => self.fill = self.fill.after(Operation::Transpose),
            Step::OtherAlgorithm => usage.algorithm = (usage.algorithm + 1) % ALGORITHMS,
            Step::Spmv => usage.user = User::Spmv,
            Step::Spmm => usage.user = User::Spmm,
            Step::Spsv => usage.user = User::Spsv,
            Step::Spsm => usage.user = User::Spsm,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn analyses(first: User, steps: &[Step]) -> Vec<bool> {
        let turns = turns_of(steps.iter().copied(), first);
        turns.iter().map(|turn| turn.analyses).collect()
    }

    #[test]
    fn new_values_need_a_new_analysis_only_for_a_solver() {
        let steps = [
            Step::ZeroPivot,
            Step::None,
            Step::NewValues,
            Step::Compute,
            Step::NewPattern,
        ];
        assert_eq!(analyses(User::Factorisation, &steps), [true, false, false, true]);
        assert_eq!(analyses(User::TypedSolver, &steps), [true, true, false, true]);
    }

    #[test]
    fn a_descriptor_keeps_the_analysis_of_each_routine() {
        let steps = [Step::Spsv, Step::Spmv, Step::Spsv, Step::OtherTriangle, Step::Spmv];
        assert_eq!(analyses(User::Spmv, &steps), [true, true, false, true, false]);
    }
}

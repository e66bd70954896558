//! The combinations of value types that the operations accept.
//!
//! Each rule returns the types of a case, or `None` if the operation does not accept them.

use crate::data::scalar::DataType::{self, BF16, C32, C64, F16, F32, F64, I8, I32};
use crate::harness::parameters::Fields;
use crate::reference::tolerance::Precision;
use crate::suite::field::Field::{self, AType, BType, CType, ComputeType, XType, YType};
use crate::suite::name::Name;
use crate::suite::record::Record;

/// The types that are only stored. Arithmetic on them is done in a wider type.
pub const NARROW: &[DataType] = &[I8, F16, BF16];

/// A source of type fields. Each rule runs twice: on a `Record` to select the case, and on `Fields` to declare its
/// types.
pub trait TypeFields {
    fn has(&self, field: Field) -> bool;
    fn type_in(&mut self, field: Field) -> Option<DataType>;
}

impl TypeFields for &Record<'_> {
    fn has(&self, field: Field) -> bool {
        Record::has(self, field)
    }

    fn type_in(&mut self, field: Field) -> Option<DataType> {
        self.data_type(field)
    }
}

impl TypeFields for &mut Fields<'_> {
    fn has(&self, field: Field) -> bool {
        Fields::has(self, field)
    }

    fn type_in(&mut self, field: Field) -> Option<DataType> {
        self.optional_type(field)
    }
}

/// Unwraps the result of a rule. If there is none, marks the case as skipped and returns a placeholder.
pub fn require_types<T: From<DataType>>(types: Option<T>, fields: &mut Fields) -> T {
    fields.require(types.is_some(), "the routine does not take these types");
    types.unwrap_or_else(|| F32.into())
}

/// Returns whether a routine that only moves values accepts the case's type.
pub fn takes_any_values(case: &Record) -> bool {
    case.has_type(ComputeType, DataType::FLOATS) || case.has_type(ComputeType, NARROW)
}

/// Returns whether the API supports this mixed precision with narrow inputs.
fn is_widening(Precision { input, compute, output }: Precision) -> bool {
    match (input, compute) {
        (I8, I32 | F32) => output == compute,
        (F16 | BF16, F32) => output == compute || output == input,
        _ => false,
    }
}

fn uniform(ty: DataType) -> Option<Precision> {
    DataType::FLOATS.contains(&ty).then(|| ty.into())
}

/// Returns the types of Axpby or SpVV. Both vectors have the compute type, unless the case gives them a narrow one.
pub fn vector_types(mut case: impl TypeFields) -> Option<Precision> {
    let compute = case.type_in(ComputeType)?;
    let Some(input) = case.type_in(XType).filter(|ty| NARROW.contains(ty)) else {
        return uniform(compute);
    };
    let precision = Precision {
        input,
        compute,
        output: compute,
    };
    (case.type_in(YType) == Some(input) && is_widening(precision)).then_some(precision)
}

/// The types of a sparse matrix and of the dense operands that it is multiplied with.
#[derive(Clone, Copy)]
pub struct ProductTypes {
    pub matrix: DataType,
    pub precision: Precision,
}

impl From<DataType> for ProductTypes {
    fn from(ty: DataType) -> Self {
        Self {
            matrix: ty,
            precision: ty.into(),
        }
    }
}

/// Returns the types of SpMV. A real matrix may multiply complex vectors, and a single-precision one double vectors.
pub fn spmv_types(mut case: impl TypeFields) -> Option<ProductTypes> {
    let matrix = case.type_in(AType)?;
    let input = case.type_in(XType)?;
    let output = case.type_in(YType)?;
    let precision = Precision {
        input,
        compute: case.type_in(ComputeType)?,
        output,
    };
    let is_accepted = match (matrix, precision.compute) {
        (F32, F32 | F64 | C32) | (F64, F64 | C64) | (C32, C32 | C64) | (C64, C64) => {
            input == precision.compute && output == precision.compute
        }
        _ => input == matrix && is_widening(precision),
    };
    is_accepted.then_some(ProductTypes { matrix, precision })
}

/// Returns the narrow type of both factors, if the case has one. Upstream's records have no `c_type`, and so no
/// mixed-precision matrix products.
fn narrow_factors(case: &mut impl TypeFields) -> Option<DataType> {
    if case.has(CType) {
        case.type_in(AType).filter(|ty| NARROW.contains(ty))
    } else {
        None
    }
}

/// Returns the types of SpMM or SDDMM, whose two factors have the same type.
pub fn matrix_product_types(mut case: impl TypeFields) -> Option<Precision> {
    let compute = case.type_in(ComputeType)?;
    let Some(input) = narrow_factors(&mut case) else {
        return uniform(compute);
    };
    let precision = Precision {
        input,
        compute,
        output: case.type_in(CType)?,
    };
    (case.type_in(BType) == Some(input) && is_widening(precision)).then_some(precision)
}

/// Appends to a matrix product's case name the parameters that only this project's suites vary.
pub fn write_name_extras(name: &mut Name) {
    let mut case = name.record;
    if narrow_factors(&mut case).is_some() {
        name.fields(&[AType, CType]);
    }
    name.word_if(case.flag(Field::Permute), "permuted");
}

//! The combinations of value types that the operations take.

use crate::data::scalar::DataType::{self, BF16, C32, C64, F16, F32, F64, I8, I32};
use crate::harness::parameters::Fields;
use crate::reference::tolerance::Precision;
use crate::suite::field::Field::{self, AType, BType, CType, ComputeType, XType, YType};
use crate::suite::name::Name;
use crate::suite::record::Record;

/// Types that are only stored: arithmetic on them is done in a wider one.
pub const NARROW: &[DataType] = &[I8, F16, BF16];

/// A rule for types is asked twice: of a record, whether it is accepted, and of `Fields`, to declare them.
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

/// What a rule here gave. Where it gave nothing, the case is not run.
pub fn required<T: From<DataType>>(types: Option<T>, fields: &mut Fields) -> T {
    fields.require(types.is_some(), "the routine does not take these types");
    types.unwrap_or_else(|| F32.into())
}

/// For a routine that moves values and does no arithmetic.
pub fn takes_any_values(case: &Record) -> bool {
    case.has_type(ComputeType, DataType::FLOATS) || case.has_type(ComputeType, NARROW)
}

/// Whether the API computes on narrow inputs in this way.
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

/// Of Axpby and SpVV. Both vectors have the compute type, unless the case gives them a narrow one.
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

pub fn spmv_types(mut case: impl TypeFields) -> Option<ProductTypes> {
    let (matrix, input, output) = (case.type_in(AType)?, case.type_in(XType)?, case.type_in(YType)?);
    let precision = Precision {
        input,
        compute: case.type_in(ComputeType)?,
        output,
    };
    let is_taken = match (matrix, precision.compute) {
        (F32, F32 | F64 | C32) | (F64, F64 | C64) | (C32, C32 | C64) | (C64, C64) => {
            input == precision.compute && output == precision.compute
        }
        _ => input == matrix && is_widening(precision),
    };
    is_taken.then_some(ProductTypes { matrix, precision })
}

/// The narrow type of both factors, if the case has one. Upstream's record has no `c_type`, and so no mixed product
/// of matrices.
fn narrow_factors(case: &mut impl TypeFields) -> Option<DataType> {
    if case.has(CType) {
        case.type_in(AType).filter(|ty| NARROW.contains(ty))
    } else {
        None
    }
}

/// Of SpMM and SDDMM, whose two factors have one type.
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

/// Ends the name of a product of matrices with what only our suites vary.
pub fn with_extras(name: &mut Name) {
    let mut case = name.record;
    if narrow_factors(&mut case).is_some() {
        name.fields(&[AType, CType]);
    }
    name.word_if(case.flag(Field::Permute), "permuted");
}

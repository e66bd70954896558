//! The libraries under test, how the suites of each differ, and how a suite is known to be one library's.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::field::Field;

/// ROCm's other libraries with test or benchmark programs. Their suites and program names are refused.
pub const OTHER_LIBRARIES: [&str; 18] = [
    "rocSPARSE",
    "hipSPARSELt",
    "hipBLAS",
    "hipBLASLt",
    "rocSOLVER",
    "hipSOLVER",
    "rocFFT",
    "hipFFT",
    "rocRAND",
    "hipRAND",
    "rocALUTION",
    "rocPRIM",
    "hipCUB",
    "rocThrust",
    "rocWMMA",
    "hipTensor",
    "MIOpen",
    "RCCL",
];

/// The library under test.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display, VariantArray,
)]
pub enum Library {
    #[strum(to_string = "hipSPARSE")]
    Sparse,
    #[strum(to_string = "rocBLAS")]
    Blas,
}

/// Where a case's name has its category.
#[derive(Clone, Copy)]
pub enum CategoryPlace {
    /// `quick/ROUTINE.GROUP/...`: each category of a routine is a test suite of its own.
    TestSuite,
    /// `_/ROUTINE.GROUP/quick_...`
    TestName,
}

/// Everything in which one library's suites, case names and calls differ from another's.
///
/// Code asks this for a property, and does not ask which library it has.
pub struct LibraryDescriptor {
    /// Types that only this library's common files declare.
    own_types: &'static [&'static str],
    /// Fields that tell this library's `Arguments` from the others', in a suite that has none of those types.
    own_fields: &'static [&'static str],
    /// The built-in file that declares our own record for it.
    pub common_file: &'static str,
    /// A dumped case names the type of each enum field by this and the field's name.
    pub dumped_type_prefix: &'static str,
    /// The key by which a test names a function of the API, as the library's logs do.
    pub api_name_key: &'static str,
    /// What is taken off such a name where `Functions` does not list it.
    pub api_name_prefix: Option<&'static str>,
    pub enums_take_numbers: bool,
    /// Whether `category` in an item of `Known bugs` is a condition.
    pub known_bugs_match_category: bool,
    pub category_place: CategoryPlace,
    /// The only categories that upstream's program runs, in its order. `None` if it runs any.
    pub registered_categories: Option<&'static [&'static str]>,
    pub reads_matrix_files: bool,
    /// Whether a case's name shows the `name` of its test.
    pub names_show_test_name: bool,
    /// Says whether `Known bugs` leaves a case of this category where it is.
    pub is_exempt_from_known_bugs: fn(category: &str) -> bool,

    /// The field that holds a case's main element type.
    pub main_type: Field,
    /// The fields whose types a report shows for a case.
    pub shown_types: [Field; 4],
    /// Whether leading dimensions and strides are passed exactly as a case has them. The suite reader then derives those
    /// that a test leaves out. Otherwise a routine raises any that is too small.
    pub has_exact_layout: bool,
    /// Whether a scalar of NaN means "zero, with NaN in what it multiplies".
    pub nan_scalar_means_zero: bool,
    /// Whether a case with only real types has its scalars' imaginary parts set to 0.
    pub drops_imaginary_parts: bool,

    /// The length of the guards around each buffer. If `None`, the case's `pad` gives it.
    pub guard_elements: Option<usize>,
    /// Whether its routines ask for workspaces of the caller's, to which `spare_buffer` applies.
    pub has_caller_workspaces: bool,
    /// Whether any call may depend on the pointer mode, because its functions call one another with their own scalars.
    pub always_uses_pointer_mode: bool,
    /// Whether an array may be null in a call that has a size of 0.
    pub allows_null_when_empty: bool,
    /// Whether it checks operands only when it can read the scalars that say if they are needed.
    pub checks_operands_only_in_host_mode: bool,
    /// Whether its header promises a status for destroying a null handle.
    pub refuses_to_destroy_null_handle: bool,
    /// Whether a call that takes no handle may still start work on the device.
    pub reaches_device_without_handle: bool,
}

const HIPSPARSE: LibraryDescriptor = LibraryDescriptor {
    own_types: &["hipsparseIndexType_t", "hipsparseIndexBase_t", "hipsparseOperation_t"],
    own_fields: &["baseA", "nnz", "filename"],
    common_file: "sparse_common.yaml",
    dumped_type_prefix: "hipsparse_",
    api_name_key: "hipsparse_function",
    api_name_prefix: None,
    enums_take_numbers: false,
    known_bugs_match_category: true,
    category_place: CategoryPlace::TestSuite,
    registered_categories: Some(&["quick", "pre_checkin", "nightly", "stress", "known_bug"]),
    reads_matrix_files: true,
    names_show_test_name: false,
    is_exempt_from_known_bugs: |category| ["known_bug", "disabled"].contains(&category),
    main_type: Field::ComputeType,
    shown_types: [Field::AType, Field::XType, Field::YType, Field::ComputeType],
    has_exact_layout: false,
    nan_scalar_means_zero: false,
    drops_imaginary_parts: true,
    guard_elements: Some(64),
    has_caller_workspaces: true,
    always_uses_pointer_mode: false,
    allows_null_when_empty: true,
    checks_operands_only_in_host_mode: false,
    refuses_to_destroy_null_handle: false,
    reaches_device_without_handle: false,
};

const ROCBLAS: LibraryDescriptor = LibraryDescriptor {
    own_types: &["rocblas_datatype", "rocblas_int", "rocblas_initialization"],
    own_fields: &["incx"],
    common_file: "blas_common.yaml",
    dumped_type_prefix: "rocblas_",
    api_name_key: "rocblas_function",
    api_name_prefix: Some("rocblas_"),
    enums_take_numbers: true,
    known_bugs_match_category: false,
    category_place: CategoryPlace::TestName,
    registered_categories: None,
    reads_matrix_files: false,
    names_show_test_name: true,
    // Upstream tests for a substring.
    is_exempt_from_known_bugs: |category| "known_bug".contains(category),
    main_type: Field::AType,
    shown_types: [Field::AType, Field::BType, Field::CType, Field::ComputeType],
    has_exact_layout: true,
    nan_scalar_means_zero: true,
    drops_imaginary_parts: false,
    guard_elements: None,
    has_caller_workspaces: false,
    always_uses_pointer_mode: true,
    allows_null_when_empty: false,
    checks_operands_only_in_host_mode: true,
    refuses_to_destroy_null_handle: true,
    reaches_device_without_handle: true,
};

/// An item of `Arguments`.
pub(super) struct TypedField<'a> {
    pub name: &'a str,
    pub type_name: &'a str,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ForeignSuite {
    #[error("this is a suite of {0}'s; this program tests only hipSPARSE and rocBLAS")]
    Of(&'static str),
    #[error("these `Arguments` are neither hipSPARSE's nor rocBLAS's")]
    Unknown,
}

impl Library {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub const fn descriptor(self) -> &'static LibraryDescriptor {
        match self {
            Self::Sparse => &HIPSPARSE,
            Self::Blas => &ROCBLAS,
        }
    }

    /// Whether a case of this library could have this name.
    pub fn could_name(self, case: &str) -> bool {
        match self.descriptor().category_place {
            CategoryPlace::TestSuite => !case.starts_with("_/"),
            CategoryPlace::TestName => case.starts_with("_/"),
        }
    }

    /// The library of a document with these `Arguments`, whose `Datatypes` hold the types that `declares` accepts.
    pub(super) fn of_suite(fields: &[TypedField], declares: impl Fn(&str) -> bool) -> Result<Self, ForeignSuite> {
        // First, since the other libraries' records share most of their fields with ours.
        let is_used = |other: &&str| {
            let mut namespaces = fields
                .iter()
                .filter_map(|field| field.type_name.split(|c: char| !c.is_ascii_lowercase()).next());
            namespaces.any(|namespace| namespace.eq_ignore_ascii_case(other))
        };
        // hipBLASLt uses hipBLAS's types beside its own.
        if let Some(other) = OTHER_LIBRARIES
            .into_iter()
            .filter(is_used)
            .max_by_key(|other| other.len())
        {
            return Err(ForeignSuite::Of(other));
        }
        let all = || Self::ALL.iter().copied();
        let declared: Vec<Self> = all()
            .filter(|own| own.descriptor().own_types.iter().any(|name| declares(name)))
            .collect();
        match declared[..] {
            [only] => Ok(only),
            _ => fields
                .iter()
                .find_map(|field| all().find(|own| own.descriptor().owns(field)))
                .ok_or(ForeignSuite::Unknown),
        }
    }
}

impl LibraryDescriptor {
    fn owns(&self, field: &TypedField) -> bool {
        self.own_fields.contains(&field.name)
            || self.own_types.contains(&field.type_name)
            || field.type_name.strip_prefix(self.dumped_type_prefix) == Some(field.name)
    }
}

//! Describes the libraries under test, and recognises which of them a suite belongs to.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::field::Field;

/// The other ROCm libraries that have test or benchmark programs. Their suites and program names are rejected.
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

/// The part of a case's name that shows its category.
#[derive(Clone, Copy)]
pub enum CategoryPosition {
    /// Each category of a routine is a separate test suite, as in `quick/ROUTINE.GROUP/...`.
    TestSuite,
    /// The category starts the test's name, as in `_/ROUTINE.GROUP/quick_...`.
    TestName,
}

/// The ways in which one library's suites, case names and calls differ from another's.
///
/// Code should test a property here, and not test which library it has.
pub struct LibraryDescriptor {
    /// The types that only this library's common files declare.
    signature_types: &'static [&'static str],
    /// The fields that identify this library's `Arguments` in a suite that has none of those types.
    signature_fields: &'static [&'static str],
    /// The built-in common file that declares this program's record for the library.
    pub common_file: &'static str,
    /// The prefix that, followed by a field's name, names the field's enum type in a dumped case.
    pub dumped_type_prefix: &'static str,
    /// The key by which a test names a function of the API, as the library's logs do.
    pub api_name_key: &'static str,
    /// The prefix that is removed from an API name that `Functions` does not list.
    pub api_name_prefix: Option<&'static str>,
    /// True if a suite may give an enum field a plain number.
    pub enums_take_numbers: bool,
    /// True if `category` in an item of `Known bugs` is a condition.
    pub known_bugs_match_category: bool,
    pub category_position: CategoryPosition,
    /// The only categories that upstream's program runs, in its order, or `None` if it runs any.
    pub registered_categories: Option<&'static [&'static str]>,
    pub reads_matrix_files: bool,
    /// True if a case's name shows the `name` of its test entry.
    pub names_show_test_name: bool,
    /// Returns whether `Known bugs` leaves a case of this category unchanged.
    pub is_exempt_from_known_bugs: fn(category: &str) -> bool,

    /// The field that holds a case's main element type.
    pub main_type: Field,
    /// The fields whose types a report shows for a case.
    pub shown_types: [Field; 4],
    /// True if leading dimensions and strides are passed exactly as a case has them. The suite reader then derives
    /// those that a test omits. Otherwise a routine raises any that is too small.
    pub has_exact_layout: bool,
    /// True if a scalar of NaN means "zero, with NaN in the operand that it multiplies".
    pub nan_scalar_means_zero: bool,
    /// True if the imaginary parts of the scalars are set to 0 in a case that has only real types.
    pub drops_imaginary_parts: bool,

    /// The length of the guards around each buffer. If `None`, the case's `pad` gives it.
    pub guard_elements: Option<usize>,
    /// True if the routines take workspaces from the caller, to which `spare_buffer` applies.
    pub has_caller_workspaces: bool,
    /// True if any call may depend on the pointer mode, because functions call one another with their own scalars.
    pub always_uses_pointer_mode: bool,
    /// True if an array may be null in a call that has a size of 0.
    pub allows_null_when_empty: bool,
    /// True if the library validates operands only when it can read the scalars that say whether they are needed.
    pub checks_operands_only_in_host_mode: bool,
    /// True if the header promises an error status for destroying a null handle.
    pub rejects_destroying_null_handle: bool,
    /// True if a call that takes no handle may still start work on the device.
    pub reaches_device_without_handle: bool,
}

const HIPSPARSE: LibraryDescriptor = LibraryDescriptor {
    signature_types: &["hipsparseIndexType_t", "hipsparseIndexBase_t", "hipsparseOperation_t"],
    signature_fields: &["baseA", "nnz", "filename"],
    common_file: "sparse_common.yaml",
    dumped_type_prefix: "hipsparse_",
    api_name_key: "hipsparse_function",
    api_name_prefix: None,
    enums_take_numbers: false,
    known_bugs_match_category: true,
    category_position: CategoryPosition::TestSuite,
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
    rejects_destroying_null_handle: false,
    reaches_device_without_handle: false,
};

const ROCBLAS: LibraryDescriptor = LibraryDescriptor {
    signature_types: &["rocblas_datatype", "rocblas_int", "rocblas_initialization"],
    signature_fields: &["incx"],
    common_file: "blas_common.yaml",
    dumped_type_prefix: "rocblas_",
    api_name_key: "rocblas_function",
    api_name_prefix: Some("rocblas_"),
    enums_take_numbers: true,
    known_bugs_match_category: false,
    category_position: CategoryPosition::TestName,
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
    rejects_destroying_null_handle: true,
    reaches_device_without_handle: true,
};

/// An item of `Arguments`.
pub(super) struct TypedField<'a> {
    pub name: &'a str,
    pub type_name: &'a str,
}

/// The error for a suite that belongs to neither library.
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

    /// Returns whether a case of this library could have the name `case`.
    pub fn could_name(self, case: &str) -> bool {
        match self.descriptor().category_position {
            CategoryPosition::TestSuite => !case.starts_with("_/"),
            CategoryPosition::TestName => case.starts_with("_/"),
        }
    }

    /// Identifies a document's library from its `Arguments`. `declares` tells whether its `Datatypes` has a given type.
    pub(super) fn of_suite(fields: &[TypedField], declares: impl Fn(&str) -> bool) -> Result<Self, ForeignSuite> {
        // The other libraries are ruled out first, since their records share most of their fields with these two.
        let is_used = |other: &&str| {
            let mut namespaces = fields
                .iter()
                .filter_map(|field| field.type_name.split(|c: char| !c.is_ascii_lowercase()).next());
            namespaces.any(|namespace| namespace.eq_ignore_ascii_case(other))
        };
        // The longest name wins, because hipBLASLt also uses hipBLAS's types.
        if let Some(other) = OTHER_LIBRARIES
            .into_iter()
            .filter(is_used)
            .max_by_key(|other| other.len())
        {
            return Err(ForeignSuite::Of(other));
        }
        let all = || Self::ALL.iter().copied();
        let declared: Vec<Self> = all()
            .filter(|library| library.descriptor().signature_types.iter().any(|name| declares(name)))
            .collect();
        match declared[..] {
            [only] => Ok(only),
            _ => fields
                .iter()
                .find_map(|field| all().find(|library| library.descriptor().is_identified_by(field)))
                .ok_or(ForeignSuite::Unknown),
        }
    }
}

impl LibraryDescriptor {
    fn is_identified_by(&self, field: &TypedField) -> bool {
        self.signature_fields.contains(&field.name)
            || self.signature_types.contains(&field.type_name)
            || field.type_name.strip_prefix(self.dumped_type_prefix) == Some(field.name)
    }
}

//! Everything that differs between the C libraries, as data.
//!
//! An [`Interface`] holds what is needed to load and call any shared library, the runtimes included. A [`Binding`]
//! adds what is needed for a library under test: hipSPARSE, cuSPARSE, rocBLAS or cuBLAS. Other code asks these
//! descriptors for a property, and does not match on the library and the vendor.

use super::call::{Call, Created, Object, Pointer};
use super::function::Api;
use super::vendor::Vendor;
use super::{blas, sparse};
use crate::data::options::PointerMode;
use crate::suite::library::Library;

/// One vendor's implementation of a family of routines.
pub struct Binding {
    /// The name that reports and journals show.
    pub name: &'static str,
    /// The name that they show when the CPU backend implements this interface, if it does.
    pub cpu_backend_name: Option<&'static str>,
    pub family: Library,
    pub vendor: Vendor,
    pub interface: Interface,
    /// A symbol whose presence shows that a loaded file is this library.
    pub identifying_symbol: &'static str,
    /// The C type of the library's handle.
    pub handle_type: &'static str,
    pub handle_calls: HandleCalls,
    pub version_query: VersionQuery,
    /// The settings that a C program needs in order to use the library.
    pub c_build: CBuild,
}

/// The file name, symbol names, type names and status codes of one shared library.
pub struct Interface {
    /// The file's name on Linux, without `lib`, the extension and the version.
    pub linux_stem: &'static str,
    /// The file's name on Windows, without the extension and the version.
    pub windows_stem: &'static str,
    pub naming: Naming,
    pub type_names: TypeNames,
    pub statuses: Statuses,
}

/// The rule that turns a name in the function table into an exported symbol.
#[derive(Clone, Copy)]
pub enum Naming {
    /// The table's name with a capital type letter: `hipsparseSaxpyi`.
    Hip,
    /// The same with NVIDIA's prefix: `cusparseSaxpyi`.
    Cuda,
    /// Snake case, with suffixes for batching and width: `rocblas_sgemm_strided_batched_64`.
    Rocblas,
    /// Camel case, with the same suffixes: `cublasSgemmStridedBatched_64`.
    Cublas,
}

/// The C names of the element types that C itself lacks.
pub struct TypeNames {
    pub f16: &'static str,
    pub bf16: &'static str,
    pub c32: &'static str,
    pub c64: &'static str,
}

/// The codes that a library returns. Success is 0 in all of them, and `None` means that it has no such status.
pub struct Statuses {
    pub invalid_handle: i32,
    pub invalid_pointer: i32,
    pub invalid_size: i32,
    pub invalid_value: i32,
    pub not_supported: i32,
    pub out_of_memory: i32,
    pub zero_pivot: Option<i32>,
    pub execution_failed: Option<i32>,
    pub internal_error: Option<i32>,
    pub perf_degraded: Option<i32>,
    pub illegal_address: Option<i32>,
    pub check_numerics_fail: Option<i32>,
    /// The prefix of each of `names` in the header.
    pub prefix: &'static str,
    /// The name of each code that we know.
    pub names: &'static [(i32, &'static str)],
}

/// Builders of the calls that manage a handle. The first argument, if any, is the handle.
pub struct HandleCalls {
    pub create: fn() -> Call,
    pub destroy: fn(Object) -> Call,
    pub set_pointer_mode: fn(Object, PointerMode) -> Call,
    pub set_stream: fn(Object, Object) -> Call,
}

/// The call that asks a library for its version.
#[derive(Clone, Copy)]
pub enum VersionQuery {
    /// The call takes a handle, and writes an `int` that holds `major * major_unit + minor * 100 + patch`.
    Packed {
        call: fn(Object, Pointer) -> Call,
        major_unit: i32,
    },
    /// The call writes a C string into a buffer of the given length.
    Text(fn(Pointer, usize) -> Call),
}

/// The header, macros and linker flag of a library.
pub struct CBuild {
    pub header: &'static str,
    /// The macro that turns off the header's deprecation warnings.
    pub no_deprecation_macro: Option<&'static str>,
    /// The macro without which the header hides its beta functions.
    pub beta_macro: Option<&'static str>,
    pub link_flag: &'static str,
}

impl Binding {
    /// Every binding. AMD's come first, because hipSPARSE built over cuSPARSE exports the symbols of both.
    pub const ALL: [&Self; 4] = [&HIPSPARSE, &ROCBLAS, &CUSPARSE, &CUBLAS];

    /// Returns `vendor`'s implementation of `family`.
    pub fn of(family: Library, vendor: Vendor) -> &'static Self {
        match (family, vendor) {
            (Library::Sparse, Vendor::Amd) => &HIPSPARSE,
            (Library::Sparse, Vendor::Nvidia) => &CUSPARSE,
            (Library::Blas, Vendor::Amd) => &ROCBLAS,
            (Library::Blas, Vendor::Nvidia) => &CUBLAS,
        }
    }

    /// Returns the binding that a journal records under `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL
            .into_iter()
            .find(|binding| binding.name == name || binding.cpu_backend_name == Some(name))
    }
}

impl Interface {
    /// Returns the interface of the shared library in which `vendor` implements `api`.
    pub fn of(api: Api, vendor: Vendor) -> &'static Self {
        match (api, vendor) {
            (Api::Runtime | Api::Module, Vendor::Amd) => &HIP_RUNTIME,
            (Api::Compiler, Vendor::Amd) => &HIPRTC,
            (Api::Runtime, Vendor::Nvidia) => &CUDA_RUNTIME,
            (Api::Module, Vendor::Nvidia) => &CUDA_DRIVER,
            (Api::Compiler, Vendor::Nvidia) => &NVRTC,
            (Api::Sparse, _) => &Binding::of(Library::Sparse, vendor).interface,
            (Api::Blas, _) => &Binding::of(Library::Blas, vendor).interface,
        }
    }
}

static HIPSPARSE: Binding = Binding {
    name: "hipSPARSE",
    cpu_backend_name: Some("built-in hipSPARSE API"),
    family: Library::Sparse,
    vendor: Vendor::Amd,
    interface: Interface {
        linux_stem: "hipsparse",
        windows_stem: "hipsparse",
        naming: Naming::Hip,
        type_names: HIP_TYPES,
        statuses: HIPSPARSE_STATUSES,
    },
    identifying_symbol: "hipsparseCreate",
    handle_type: "hipsparseHandle_t",
    handle_calls: SPARSE_HANDLE_CALLS,
    version_query: VersionQuery::Packed {
        call: get_sparse_version,
        major_unit: 100_000,
    },
    c_build: CBuild {
        header: "hipsparse/hipsparse.h",
        no_deprecation_macro: None,
        beta_macro: None,
        link_flag: "-lhipsparse",
    },
};

static CUSPARSE: Binding = Binding {
    name: "cuSPARSE",
    cpu_backend_name: None,
    family: Library::Sparse,
    vendor: Vendor::Nvidia,
    interface: Interface {
        linux_stem: "cusparse",
        windows_stem: "cusparse64",
        naming: Naming::Cuda,
        type_names: CUDA_TYPES,
        statuses: Statuses {
            prefix: "CUSPARSE_STATUS_",
            ..HIPSPARSE_STATUSES
        },
    },
    identifying_symbol: "cusparseCreate",
    handle_type: "cusparseHandle_t",
    handle_calls: SPARSE_HANDLE_CALLS,
    version_query: VersionQuery::Packed {
        call: get_sparse_version,
        major_unit: 1000,
    },
    c_build: CBuild {
        header: "cusparse.h",
        no_deprecation_macro: Some("DISABLE_CUSPARSE_DEPRECATED"),
        beta_macro: None,
        link_flag: "-lcusparse",
    },
};

static ROCBLAS: Binding = Binding {
    name: "rocBLAS",
    cpu_backend_name: Some("built-in rocBLAS API"),
    family: Library::Blas,
    vendor: Vendor::Amd,
    interface: Interface {
        linux_stem: "rocblas",
        windows_stem: "rocblas",
        naming: Naming::Rocblas,
        type_names: ROCBLAS_TYPES,
        statuses: ROCBLAS_STATUSES,
    },
    identifying_symbol: "rocblas_create_handle",
    handle_type: "rocblas_handle",
    handle_calls: BLAS_HANDLE_CALLS,
    version_query: VersionQuery::Text(|buf, len| blas::rocblas_get_version_string { buf, len }.into()),
    c_build: CBuild {
        header: "rocblas/rocblas.h",
        no_deprecation_macro: Some("ROCBLAS_NO_DEPRECATED_WARNINGS"),
        beta_macro: Some("ROCBLAS_BETA_FEATURES_API"),
        link_flag: "-lrocblas",
    },
};

static CUBLAS: Binding = Binding {
    name: "cuBLAS",
    cpu_backend_name: None,
    family: Library::Blas,
    vendor: Vendor::Nvidia,
    interface: Interface {
        linux_stem: "cublas",
        windows_stem: "cublas64",
        naming: Naming::Cublas,
        type_names: CUDA_TYPES,
        statuses: CUBLAS_STATUSES,
    },
    identifying_symbol: "cublasCreate_v2",
    handle_type: "cublasHandle_t",
    handle_calls: BLAS_HANDLE_CALLS,
    version_query: VersionQuery::Packed {
        call: |handle, version| blas::cublasGetVersion { handle, version }.into(),
        major_unit: 10_000,
    },
    c_build: CBuild {
        header: "cublas_v2.h",
        no_deprecation_macro: None,
        beta_macro: None,
        link_flag: "-lcublas",
    },
};

const HIP_RUNTIME: Interface = Interface {
    linux_stem: "amdhip64",
    windows_stem: "amdhip64",
    naming: Naming::Hip,
    type_names: HIP_TYPES,
    statuses: RUNTIME_STATUSES,
};
const HIPRTC: Interface = Interface {
    linux_stem: "hiprtc",
    windows_stem: "hiprtc",
    statuses: COMPILER_STATUSES,
    ..HIP_RUNTIME
};
const CUDA_RUNTIME: Interface = Interface {
    linux_stem: "cudart",
    windows_stem: "cudart64",
    naming: Naming::Cuda,
    type_names: CUDA_TYPES,
    statuses: RUNTIME_STATUSES,
};
const CUDA_DRIVER: Interface = Interface {
    linux_stem: "cuda",
    windows_stem: "nvcuda",
    ..CUDA_RUNTIME
};
const NVRTC: Interface = Interface {
    linux_stem: "nvrtc",
    windows_stem: "nvrtc64",
    statuses: COMPILER_STATUSES,
    ..CUDA_RUNTIME
};

const HIP_TYPES: TypeNames = TypeNames {
    f16: "__half",
    bf16: "hip_bfloat16",
    c32: "hipComplex",
    c64: "hipDoubleComplex",
};
const ROCBLAS_TYPES: TypeNames = TypeNames {
    f16: "rocblas_half",
    bf16: "rocblas_bfloat16",
    c32: "rocblas_float_complex",
    c64: "rocblas_double_complex",
};
const CUDA_TYPES: TypeNames = TypeNames {
    f16: "__half",
    bf16: "__nv_bfloat16",
    c32: "cuComplex",
    c64: "cuDoubleComplex",
};

const SPARSE_HANDLE_CALLS: HandleCalls = HandleCalls {
    create: || sparse::hipsparseCreate { handle: Created }.into(),
    destroy: |handle| sparse::hipsparseDestroy { handle }.into(),
    set_pointer_mode: |handle, mode| sparse::hipsparseSetPointerMode { handle, mode }.into(),
    set_stream: |handle, stream| {
        sparse::hipsparseSetStream {
            handle,
            streamId: stream,
        }
        .into()
    },
};

const BLAS_HANDLE_CALLS: HandleCalls = HandleCalls {
    create: || blas::rocblas_create_handle { handle: Created }.into(),
    destroy: |handle| blas::rocblas_destroy_handle { handle }.into(),
    set_pointer_mode: |handle, pointer_mode| blas::rocblas_set_pointer_mode { handle, pointer_mode }.into(),
    set_stream: |handle, stream| blas::rocblas_set_stream { handle, stream }.into(),
};

fn get_sparse_version(handle: Object, version: Pointer) -> Call {
    sparse::hipsparseGetVersion { handle, version }.into()
}

const HIPSPARSE_STATUSES: Statuses = Statuses {
    invalid_handle: 3,
    invalid_pointer: 3,
    invalid_size: 3,
    invalid_value: 3,
    not_supported: 10,
    out_of_memory: 2,
    zero_pivot: Some(9),
    execution_failed: Some(6),
    internal_error: Some(7),
    perf_degraded: None,
    illegal_address: None,
    check_numerics_fail: None,
    prefix: "HIPSPARSE_STATUS_",
    names: &[
        (0, "SUCCESS"),
        (1, "NOT_INITIALIZED"),
        (2, "ALLOC_FAILED"),
        (3, "INVALID_VALUE"),
        (4, "ARCH_MISMATCH"),
        (5, "MAPPING_ERROR"),
        (6, "EXECUTION_FAILED"),
        (7, "INTERNAL_ERROR"),
        (8, "MATRIX_TYPE_NOT_SUPPORTED"),
        (9, "ZERO_PIVOT"),
        (10, "NOT_SUPPORTED"),
        (11, "INSUFFICIENT_RESOURCES"),
    ],
};

const ROCBLAS_STATUSES: Statuses = Statuses {
    invalid_handle: 1,
    invalid_pointer: 3,
    invalid_size: 4,
    invalid_value: 11,
    not_supported: 2,
    out_of_memory: 5,
    zero_pivot: None,
    execution_failed: None,
    internal_error: Some(6),
    perf_degraded: Some(7),
    illegal_address: None,
    check_numerics_fail: Some(13),
    prefix: "rocblas_status_",
    names: &[
        (0, "success"),
        (1, "invalid_handle"),
        (2, "not_implemented"),
        (3, "invalid_pointer"),
        (4, "invalid_size"),
        (5, "memory_error"),
        (6, "internal_error"),
        (7, "perf_degraded"),
        (11, "invalid_value"),
        (13, "check_numerics_fail"),
    ],
};

const CUBLAS_STATUSES: Statuses = Statuses {
    invalid_handle: 1,
    invalid_pointer: 7,
    invalid_size: 7,
    invalid_value: 7,
    not_supported: 15,
    out_of_memory: 3,
    zero_pivot: None,
    execution_failed: Some(13),
    internal_error: Some(14),
    perf_degraded: None,
    illegal_address: None,
    check_numerics_fail: None,
    prefix: "CUBLAS_STATUS_",
    names: &[
        (0, "SUCCESS"),
        (1, "NOT_INITIALIZED"),
        (3, "ALLOC_FAILED"),
        (7, "INVALID_VALUE"),
        (8, "ARCH_MISMATCH"),
        (11, "MAPPING_ERROR"),
        (13, "EXECUTION_FAILED"),
        (14, "INTERNAL_ERROR"),
        (15, "NOT_SUPPORTED"),
    ],
};

/// The codes of both runtimes. Their names here are descriptions, and not the constants of a header.
const RUNTIME_STATUSES: Statuses = Statuses {
    invalid_handle: 400,
    invalid_pointer: 1,
    invalid_size: 1,
    invalid_value: 1,
    not_supported: 801,
    out_of_memory: 2,
    zero_pivot: None,
    execution_failed: None,
    internal_error: None,
    perf_degraded: None,
    illegal_address: Some(700),
    check_numerics_fail: None,
    prefix: "",
    names: &[
        (0, "success"),
        (1, "invalid value"),
        (2, "out of memory"),
        (3, "not initialised"),
        (35, "no suitable driver"),
        (100, "no device"),
        (101, "invalid device"),
        (700, "illegal address"),
        (702, "launch time-out"),
        (716, "misaligned address"),
        (719, "launch failure"),
        (801, "not supported"),
        (900, "not allowed during capture"),
        (901, "capture invalidated"),
    ],
};

/// The run-time compilers are only checked for success, so their other codes are shown as numbers.
const COMPILER_STATUSES: Statuses = Statuses {
    names: &[],
    ..RUNTIME_STATUSES
};

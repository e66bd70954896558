//! The fields of a record that this program knows. A case that sets any other field of its suite is skipped.

use strum::VariantArray;

/// A field of a suite's record. Each has a [`Role`].
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::EnumString,
    strum::EnumCount,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Function,
    Category,
    Name,
    KnownBugPlatforms,
    GpuArch,
    OsFlags,

    #[strum(serialize = "M")]
    M,
    #[strum(serialize = "N")]
    N,
    #[strum(serialize = "K")]
    K,
    Lda,
    Ldb,
    Ldc,
    BatchCount,
    Alpha,
    Alphai,
    Beta,
    Betai,
    #[strum(serialize = "transA")]
    TransA,
    #[strum(serialize = "transB")]
    TransB,
    AType,
    BType,
    CType,
    ComputeType,
    Initialization,
    GraphTest,
    Iters,

    // These fields come from rocBLAS's suites.
    #[strum(serialize = "KL")]
    Kl,
    #[strum(serialize = "KU")]
    Ku,
    Ldd,
    Incx,
    Incy,
    StrideA,
    StrideB,
    StrideC,
    StrideD,
    StrideX,
    StrideY,
    #[strum(serialize = "ldinvA")]
    LdInverse,
    #[strum(serialize = "stride_invA")]
    StrideInverse,
    Side,
    Uplo,
    Diag,
    DType,
    CompositeComputeType,
    Algo,
    SolutionIndex,
    Flags,
    GeamOp,
    Api,
    Pad,
    MathMode,
    AtomicsMode,
    Outofplace,
    CNoaliasD,
    PointerModeHost,
    PointerModeDevice,
    RepeatabilityCheck,
    UserAllocatedWorkspace,
    UseHipblaslt,
    AlphaBetaStride,

    Threads,
    Streams,
    Devices,
    ColdIters,
    Scan,
    #[strum(serialize = "scan_2")]
    Scan2,
    #[strum(serialize = "HMM")]
    Hmm,

    // These fields come from hipSPARSE's suites.
    Filename,
    Nnz,
    BlockDim,
    #[strum(serialize = "row_block_dimA")]
    RowBlockDimA,
    #[strum(serialize = "col_block_dimA")]
    ColBlockDimA,
    #[strum(serialize = "row_block_dimB")]
    RowBlockDimB,
    #[strum(serialize = "col_block_dimB")]
    ColBlockDimB,
    #[strum(serialize = "index_type_I")]
    IndexTypeI,
    #[strum(serialize = "index_type_J")]
    IndexTypeJ,
    XType,
    YType,
    Threshold,
    Percentage,
    C,
    S,
    #[strum(serialize = "baseA")]
    BaseA,
    #[strum(serialize = "baseB")]
    BaseB,
    #[strum(serialize = "baseC")]
    BaseC,
    #[strum(serialize = "baseD")]
    BaseD,
    Action,
    Part,
    DiagType,
    FillMode,
    SolvePolicy,
    #[strum(serialize = "dirA")]
    DirA,
    #[strum(serialize = "orderA")]
    OrderA,
    #[strum(serialize = "orderB")]
    OrderB,
    #[strum(serialize = "orderC")]
    OrderC,
    #[strum(serialize = "formatA")]
    FormatA,
    #[strum(serialize = "csr2csc_alg")]
    Csr2cscAlg,
    #[strum(serialize = "dense2sparse_alg")]
    Dense2sparseAlg,
    #[strum(serialize = "sparse2dense_alg")]
    Sparse2denseAlg,
    SddmmAlg,
    SpgemmAlg,
    SpmmAlg,
    SpmvAlg,
    SpsmAlg,
    SpsvAlg,
    GtsvAlg,
    GpsvAlg,
    Numericboost,
    Boosttol,
    Boostval,
    Boostvali,
    SliceSize,
    EllWidth,
    Permute,
    CallPreprocess,

    // Only the built-in common files declare these fields.
    Pattern,
    Pivot,
    Placement,
    OwnStream,
    Unsorted,
    NullOffsets,
    SpareBuffer,
    Turns,
    AfterRefusal,
    DataSeed,
    ExactWorkspace,
    LeakCheck,
    ReuseObjects,
    DataExponent,
    Step1,
    Step2,
    Step3,
    Step4,
    Step5,
    Step6,
    Step7,
    Step8,
    Step9,
    Step10,
    Step11,
    Step12,
    Step13,
    Step14,
    Step15,
    Step16,
}

/// The fields of upstream's suites that change no call, so that a case runs whatever their values.
pub const IGNORED_FIELDS: [&str; 9] = [
    "unit_check",
    "norm_check",
    "res_check",
    "timing",
    "flush_batch_count",
    "flush_memory_size",
    "cleanup",
    "stochastic_rounding",
    "formatB",
];

/// The purpose of a field.
///
/// Shrinking, exploring, case names and reports treat a field by its role, so a new field needs no entry in any of
/// them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The field names, selects or skips a case. No routine reads it.
    Selection,
    /// An element type. It decides whether a routine accepts the case, even if the routine does not read it.
    ElementType,
    /// A dimension of the problem.
    Dimension,
    /// A dimension of a sparse matrix's blocks or slices.
    BlockDimension,
    /// Any other amount, such as a number of threads.
    Count,
    LeadingDimension,
    Stride,
    Increment,
    /// A real number, or one part of a complex one.
    Scalar,
    /// The choice of the case's matrix, or of the kind of its data.
    Data,
    /// A choice among a routine's operations, formats or algorithms.
    Option,
    /// One step of a sequence of calls on the same objects.
    Step,
    /// One of upstream's flags that change how the calls are made.
    Execution,
    /// One of this program's flags that ask for a valid but unusual call. A sparse case's name shows it when it is set.
    UnusualCall,
    /// A setting of the handle or the devices, or a choice of kernel. Many values only skip the case, so `explore` does
    /// not vary it.
    Setting,
    /// A setting for how a case is timed or guarded. It changes no call.
    Measurement,
}

impl Role {
    /// Returns the fields that have this role, in the order of their declaration.
    pub fn fields(self) -> impl Iterator<Item = Field> {
        Field::VARIANTS
            .iter()
            .copied()
            .filter(move |field| field.role() == self)
    }
}

impl Field {
    /// Returns what this field is for.
    pub const fn role(self) -> Role {
        match self {
            Self::Function
            | Self::Category
            | Self::Name
            | Self::KnownBugPlatforms
            | Self::GpuArch
            | Self::OsFlags
            | Self::Scan
            | Self::Scan2 => Role::Selection,
            Self::AType | Self::BType | Self::CType | Self::DType | Self::XType | Self::YType | Self::ComputeType => {
                Role::ElementType
            }
            Self::M | Self::N | Self::K | Self::Kl | Self::Ku | Self::Nnz | Self::BatchCount => Role::Dimension,
            Self::BlockDim
            | Self::RowBlockDimA
            | Self::ColBlockDimA
            | Self::RowBlockDimB
            | Self::ColBlockDimB
            | Self::SliceSize => Role::BlockDimension,
            Self::Turns | Self::EllWidth | Self::Threads | Self::Streams | Self::UserAllocatedWorkspace => Role::Count,
            Self::Lda | Self::Ldb | Self::Ldc | Self::Ldd | Self::LdInverse => Role::LeadingDimension,
            Self::StrideA
            | Self::StrideB
            | Self::StrideC
            | Self::StrideD
            | Self::StrideX
            | Self::StrideY
            | Self::StrideInverse => Role::Stride,
            Self::Incx | Self::Incy => Role::Increment,
            Self::Alpha
            | Self::Alphai
            | Self::Beta
            | Self::Betai
            | Self::C
            | Self::S
            | Self::Threshold
            | Self::Percentage
            | Self::Boosttol
            | Self::Boostval
            | Self::Boostvali => Role::Scalar,
            Self::Filename
            | Self::Initialization
            | Self::Pattern
            | Self::Pivot
            | Self::DataSeed
            | Self::DataExponent => Role::Data,
            Self::GraphTest | Self::RepeatabilityCheck | Self::CNoaliasD => Role::Execution,
            Self::Unsorted | Self::NullOffsets | Self::SpareBuffer | Self::AfterRefusal => Role::UnusualCall,
            Self::OwnStream
            | Self::PointerModeHost
            | Self::PointerModeDevice
            | Self::MathMode
            | Self::UseHipblaslt
            | Self::Hmm
            | Self::Devices
            | Self::ExactWorkspace
            | Self::LeakCheck
            | Self::ReuseObjects
            | Self::Algo
            | Self::SolutionIndex
            | Self::Flags => Role::Setting,
            Self::Step1
            | Self::Step2
            | Self::Step3
            | Self::Step4
            | Self::Step5
            | Self::Step6
            | Self::Step7
            | Self::Step8
            | Self::Step9
            | Self::Step10
            | Self::Step11
            | Self::Step12
            | Self::Step13
            | Self::Step14
            | Self::Step15
            | Self::Step16 => Role::Step,
            Self::Pad | Self::Iters | Self::ColdIters => Role::Measurement,
            Self::TransA
            | Self::TransB
            | Self::Side
            | Self::Uplo
            | Self::Diag
            | Self::CompositeComputeType
            | Self::GeamOp
            | Self::Api
            | Self::AtomicsMode
            | Self::Outofplace
            | Self::AlphaBetaStride
            | Self::IndexTypeI
            | Self::IndexTypeJ
            | Self::BaseA
            | Self::BaseB
            | Self::BaseC
            | Self::BaseD
            | Self::Action
            | Self::Part
            | Self::DiagType
            | Self::FillMode
            | Self::SolvePolicy
            | Self::DirA
            | Self::OrderA
            | Self::OrderB
            | Self::OrderC
            | Self::FormatA
            | Self::Csr2cscAlg
            | Self::Dense2sparseAlg
            | Self::Sparse2denseAlg
            | Self::SddmmAlg
            | Self::SpgemmAlg
            | Self::SpmmAlg
            | Self::SpmvAlg
            | Self::SpsmAlg
            | Self::SpsvAlg
            | Self::GtsvAlg
            | Self::GpsvAlg
            | Self::Numericboost
            | Self::Permute
            | Self::CallPreprocess
            | Self::Placement => Role::Option,
        }
    }

    /// The fields of [`Role::ElementType`], in the order in which `explore` generates them.
    pub const TYPES: [Self; 7] = [
        Self::AType,
        Self::BType,
        Self::CType,
        Self::DType,
        Self::XType,
        Self::YType,
        Self::ComputeType,
    ];
}

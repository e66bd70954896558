//! One entry of the function table. It covers every type, batched form and integer width of a function.

use super::param::{Kind, Param};
use super::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::suite::library::Library;

/// The maximum number of integer and pointer arguments that `device::ffi` can pass.
pub const MAX_WORD_ARGS: usize = 32;
/// The maximum number of floating-point registers that `device::ffi` can fill.
pub const MAX_FLOAT_ARGS: usize = 4;
/// The number of leading arguments that Windows passes in registers. `device::ffi` cannot put a float there.
const WINDOWS_REGISTER_ARGS: usize = 4;

/// The shared library that a function lives in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumCount)]
pub enum Api {
    Runtime,
    /// Kernel loading and launching, which is in HIP's runtime but in CUDA's driver.
    Module,
    Compiler,
    Sparse,
    Blas,
}

impl Api {
    /// Returns the library under test that this API belongs to, or `None` for a part of the runtime.
    pub fn family(self) -> Option<Library> {
        match self {
            Self::Sparse => Some(Library::Sparse),
            Self::Blas => Some(Library::Blas),
            Self::Runtime | Self::Module | Self::Compiler => None,
        }
    }
}

impl Library {
    /// Returns the API that holds this library's functions.
    pub fn api(self) -> Api {
        match self {
            Self::Sparse => Api::Sparse,
            Self::Blas => Api::Blas,
        }
    }
}

/// The width of a function's integer parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Bits32,
    /// The width in rocBLAS's and cuBLAS's `_64` functions.
    Bits64,
}

impl Width {
    /// Decodes a suite's `api` field, whose lowest bit selects the 64-bit interface.
    pub fn from_api_field(api: i64) -> Self {
        if api & 1 == 1 { Self::Bits64 } else { Self::Bits32 }
    }

    pub fn integer_type(self) -> DataType {
        match self {
            Self::Bits32 => DataType::I32,
            Self::Bits64 => DataType::I64,
        }
    }
}

/// The element type, batched form and integer width that select one of a function's symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub ty: DataType,
    pub batching: Batching,
    pub width: Width,
}

impl Variant {
    /// The only variant of a function that has no types, batched forms or 64-bit form.
    pub const PLAIN: Self = Self {
        ty: DataType::F32,
        batching: Batching::Plain,
        width: Width::Bits32,
    };
}

/// The text that replaces `?` in a function's name, for each type that it supports.
pub type Letters = &'static [(DataType, &'static str)];

pub const ALL_FLOATS: Letters = &[
    (DataType::F32, "s"),
    (DataType::F64, "d"),
    (DataType::C32, "c"),
    (DataType::C64, "z"),
];
pub const REAL_FLOATS: Letters = ALL_FLOATS.split_at(2).0;
pub const COMPLEX_FLOATS: Letters = ALL_FLOATS.split_at(2).1;

/// The form of a function's C prototype.
#[derive(Clone, Copy, PartialEq)]
pub enum Prototype {
    /// The function has fixed parameters, and returns a status.
    Usual,
    /// The function returns `void`, so every call counts as a success.
    ReturnsNothing,
    /// The last parameter stands for a `...` of integers, which are passed as fixed ones are.
    Variadic,
}

/// An entry of the function table. Entries are statics, and are compared by address.
pub struct Function {
    pub api: Api,
    /// AMD's name, with `?` for the type letter.
    pub name: &'static str,
    pub params: &'static [Param],
    /// The name of each parameter in AMD's header.
    pub header_names: &'static [&'static str],
    /// The function that destroys the object that this one creates, if it creates one.
    pub destructor: Option<&'static Function>,
    pub prototype: Prototype,
    pub letters: Letters,
    /// The supported combinations of types, if the function takes its types as arguments.
    pub type_sets: &'static [&'static [DataType]],
    /// True if there is also a `_64` symbol.
    has_wide_form: bool,
    has_plain_form: bool,
    pub(super) nvidia_letters: Option<Letters>,
    pub(super) nvidia_name: Option<&'static str>,
    nvidia_params: Option<&'static [Param]>,
    nvidia_kinds: &'static [Param],
    has_batched_forms: bool,
    is_typed: bool,
}

impl std::fmt::Debug for Function {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

impl Function {
    /// Starts an entry that has no parameters. A `?` in `name` stands for the four standard float types.
    pub const fn new(api: Api, name: &'static str) -> Self {
        Self {
            api,
            name,
            params: &[],
            header_names: &[],
            destructor: None,
            prototype: Prototype::Usual,
            nvidia_kinds: &[],
            has_batched_forms: false,
            is_typed: has_type_letter(name),
            letters: ALL_FLOATS,
            type_sets: &[],
            has_wide_form: false,
            has_plain_form: true,
            nvidia_letters: None,
            nvidia_name: None,
            nvidia_params: None,
        }
    }

    /// Sets the parameters. The `functions!` macro calls this.
    pub const fn taking(self, params: &'static [Param], header_names: &'static [&'static str]) -> Self {
        assert_callable(params);
        let mut rest = params;
        let mut has_batched_forms = false;
        while let [param, others @ ..] = rest {
            has_batched_forms |= matches!(param.kind, Kind::BatchCount);
            rest = others;
        }
        Self {
            params,
            header_names,
            has_batched_forms,
            ..self
        }
    }

    pub const fn destroyed_by(self, destructor: &'static Function) -> Self {
        Self {
            destructor: Some(destructor),
            ..self
        }
    }

    pub const fn prototype(self, prototype: Prototype) -> Self {
        Self { prototype, ..self }
    }

    /// Sets the types that the function supports, with their letters.
    pub const fn types(self, letters: Letters) -> Self {
        Self { letters, ..self }
    }

    /// Sets the combinations of type arguments that an `_ex` function supports.
    pub const fn mixing(self, type_sets: &'static [&'static [DataType]]) -> Self {
        Self { type_sets, ..self }
    }

    pub const fn with_wide_form(self) -> Self {
        Self {
            has_wide_form: true,
            ..self
        }
    }

    pub const fn batched_only(self) -> Self {
        Self {
            has_plain_form: false,
            ..self
        }
    }

    /// Sets NVIDIA's type letters, where they are not AMD's with a capital first letter.
    pub const fn nvidia_types(self, letters: Letters) -> Self {
        Self {
            nvidia_letters: Some(letters),
            ..self
        }
    }

    /// Sets NVIDIA's name, where it is not AMD's with another prefix.
    pub const fn nvidia_name(self, name: &'static str) -> Self {
        Self {
            nvidia_name: Some(name),
            ..self
        }
    }

    /// Sets NVIDIA's parameters, where they are fewer or in another order.
    pub const fn nvidia_params(self, params: &'static [Param]) -> Self {
        assert_callable(params);
        Self {
            nvidia_params: Some(params),
            ..self
        }
    }

    /// Lists the parameters that have another C type in NVIDIA's function.
    pub const fn nvidia_kinds(self, params: &'static [Param]) -> Self {
        Self {
            nvidia_kinds: params,
            ..self
        }
    }

    /// Returns whether the function's name has a type letter.
    pub fn is_typed(&self) -> bool {
        self.is_typed
    }

    /// Returns the position of `param` among the parameters, if the function has it.
    #[inline]
    pub fn position(&self, param: Param) -> Option<usize> {
        self.params.iter().position(|declared| declared.is(param))
    }

    pub fn takes(&self, param: Param) -> bool {
        self.position(param).is_some()
    }

    /// Returns the variant that serves `wanted`, with defaults for whatever this function does not vary by.
    pub fn variant(&self, wanted: Variant) -> Variant {
        Variant {
            ty: if self.is_typed() { wanted.ty } else { Variant::PLAIN.ty },
            batching: if self.has_batched_forms {
                wanted.batching
            } else {
                Batching::Plain
            },
            width: if self.has_wide_form {
                wanted.width
            } else {
                Width::Bits32
            },
        }
    }

    /// Returns every variant that the function has.
    pub fn variants(&self) -> Vec<Variant> {
        let mut variants = Vec::new();
        for &(ty, _) in self.letters {
            for &batching in Batching::ALL {
                if batching == Batching::Plain && !self.has_plain_form {
                    continue;
                }
                for width in [Width::Bits32, Width::Bits64] {
                    let variant = self.variant(Variant { ty, batching, width });
                    if !variants.contains(&variant) {
                        variants.push(variant);
                    }
                }
            }
        }
        variants
    }

    /// Returns the parameters that one symbol takes, each with the position of its argument in a `Call`.
    pub fn params_of(
        &'static self,
        vendor: Vendor,
        batching: Batching,
    ) -> impl Iterator<Item = (usize, &'static Param)> {
        let (vendor_params, vendor_kinds) = match vendor {
            Vendor::Amd => (None, &[][..]),
            Vendor::Nvidia => (self.nvidia_params, self.nvidia_kinds),
        };
        let params = vendor_params.unwrap_or(self.params).iter().enumerate();
        let positioned = params.map(move |(index, param)| {
            let position = if vendor_params.is_some() {
                self.position(*param).unwrap_or(index)
            } else {
                index
            };
            let param = vendor_kinds.iter().find(|other| other.is(*param)).unwrap_or(param);
            (position, param)
        });
        positioned.filter(move |(_, param)| match param.kind {
            Kind::Stride => batching == Batching::Strided,
            Kind::BatchCount => batching != Batching::Plain,
            _ => true,
        })
    }
}

/// Checks that `device::ffi` can pass these parameters on every target. The table's entries are statics, so one that
/// breaks a limit does not compile.
const fn assert_callable(params: &[Param]) {
    // Windows passes floats as words too, so every parameter counts.
    assert!(params.len() <= MAX_WORD_ARGS, "the function has too many parameters");
    let mut float_registers = 0;
    let mut position = 0;
    while position < params.len() {
        if matches!(params[position].kind, Kind::Value(_)) {
            assert!(
                position >= WINDOWS_REGISTER_ARGS,
                "Windows would pass this float in a register"
            );
            // A complex value may take two registers.
            float_registers += 2;
        }
        position += 1;
    }
    assert!(
        float_registers <= MAX_FLOAT_ARGS,
        "the function takes too many floats by value"
    );
}

const fn has_type_letter(name: &str) -> bool {
    let mut rest = name.as_bytes();
    while let [letter, others @ ..] = rest {
        if *letter == b'?' {
            return true;
        }
        rest = others;
    }
    false
}

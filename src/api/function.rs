//! One entry of the function table. It stands for every type, batched form and integer width of a function.

use super::param::{Kind, Param};
use super::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::suite::library::Library;

/// The shared library that a function lives in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumCount)]
pub enum Api {
    Runtime,
    /// Loading and launching kernels: HIP's runtime, but CUDA's driver.
    Module,
    Compiler,
    Sparse,
    Blas,
}

impl Library {
    pub fn api(self) -> Api {
        match self {
            Self::Sparse => Api::Sparse,
            Self::Blas => Api::Blas,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Bits32,
    /// rocBLAS's and cuBLAS's `_64` functions.
    Bits64,
}

impl Width {
    /// Of a suite's `api` field, whose lowest bit asks for the 64-bit interface.
    pub fn of_api(api: i64) -> Self {
        if api & 1 == 1 { Self::Bits64 } else { Self::Bits32 }
    }

    pub fn integer_type(self) -> DataType {
        match self {
            Self::Bits32 => DataType::I32,
            Self::Bits64 => DataType::I64,
        }
    }
}

/// Which of a function's symbols is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub ty: DataType,
    pub batching: Batching,
    pub width: Width,
}

impl Variant {
    pub const PLAIN: Self = Self {
        ty: DataType::F32,
        batching: Batching::Plain,
        width: Width::Bits32,
    };
}

/// What replaces the `?` in a function's name, for each type.
pub type Letters = &'static [(DataType, &'static str)];

pub const ALL_FLOATS: Letters = &[
    (DataType::F32, "s"),
    (DataType::F64, "d"),
    (DataType::C32, "c"),
    (DataType::C64, "z"),
];
pub const REAL_FLOATS: Letters = ALL_FLOATS.split_at(2).0;
pub const COMPLEX_FLOATS: Letters = ALL_FLOATS.split_at(2).1;

pub struct Function {
    pub api: Api,
    /// AMD's name, with `?` for the type letter.
    pub name: &'static str,
    pub params: &'static [Param],
    /// What AMD's header calls each of them.
    pub header_names: &'static [&'static str],
    /// For a function that creates an object, the one that destroys it.
    pub destructor: Option<&'static Function>,
    pub letters: Letters,
    /// For a function whose arguments name its types, the combinations that it takes.
    pub type_sets: &'static [&'static [DataType]],
    /// It has a `_64` twin.
    has_wide_form: bool,
    has_plain_form: bool,
    nvidia_letters: Option<Letters>,
    nvidia_name: Option<&'static str>,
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
    pub const fn new(api: Api, name: &'static str) -> Self {
        Self {
            api,
            name,
            params: &[],
            header_names: &[],
            destructor: None,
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

    pub const fn taking(self, params: &'static [Param], header_names: &'static [&'static str]) -> Self {
        let (mut rest, mut has_batched_forms) = (params, false);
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

    pub const fn types(self, letters: Letters) -> Self {
        Self { letters, ..self }
    }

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

    /// NVIDIA's letters, where capitalising the first does not give them.
    pub const fn nvidia_types(self, letters: Letters) -> Self {
        Self {
            nvidia_letters: Some(letters),
            ..self
        }
    }

    /// NVIDIA's name, where exchanging the prefix does not give it.
    pub const fn nvidia_name(self, name: &'static str) -> Self {
        Self {
            nvidia_name: Some(name),
            ..self
        }
    }

    /// NVIDIA's parameters, where they are fewer or in another order.
    pub const fn nvidia_params(self, params: &'static [Param]) -> Self {
        Self {
            nvidia_params: Some(params),
            ..self
        }
    }

    /// The parameters that have another C type in NVIDIA's function.
    pub const fn nvidia_kinds(self, params: &'static [Param]) -> Self {
        Self {
            nvidia_kinds: params,
            ..self
        }
    }

    pub fn is_typed(&self) -> bool {
        self.is_typed
    }

    #[inline]
    pub fn position(&self, param: Param) -> Option<usize> {
        self.params.iter().position(|own| own.is(param))
    }

    pub fn takes(&self, param: Param) -> bool {
        self.position(param).is_some()
    }

    /// `wanted`, less what this function does not vary by.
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

    pub fn variants(&self) -> Vec<Variant> {
        let mut variants = Vec::new();
        for &(ty, _) in self.letters {
            for &batching in &Batching::ALL[usize::from(!self.has_plain_form)..] {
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

    /// The parameters that one symbol takes, each with the position of its argument in a call.
    pub fn params_of(
        &'static self,
        vendor: Vendor,
        batching: Batching,
    ) -> impl Iterator<Item = (usize, &'static Param)> {
        let (own_list, kinds) = match vendor {
            Vendor::Amd => (None, &[][..]),
            Vendor::Nvidia => (self.nvidia_params, self.nvidia_kinds),
        };
        let placed = own_list
            .unwrap_or(self.params)
            .iter()
            .enumerate()
            .map(move |(place, param)| {
                let position = own_list.and_then(|_| self.position(*param)).unwrap_or(place);
                (position, kinds.iter().find(|other| other.is(*param)).unwrap_or(param))
            });
        placed.filter(move |(_, param)| match param.kind {
            Kind::Stride => batching == Batching::Strided,
            Kind::BatchCount => batching != Batching::Plain,
            _ => true,
        })
    }

    /// Returns the name that stands for all of this function's symbols in a rule: `?` for the type letters, and no
    /// suffix for a batched or a 64-bit form.
    pub fn generic_name(&self, vendor: Vendor) -> String {
        match (vendor, self.nvidia_name, self.name.strip_prefix("rocblas_")) {
            (Vendor::Amd, ..) => self.name.into(),
            (Vendor::Nvidia, Some(name), _) => name.into(),
            (Vendor::Nvidia, None, Some(name)) => format!("cublas{}{}", name[..1].to_uppercase(), &name[1..]),
            (Vendor::Nvidia, None, None) => nvidia_spelling(self.name),
        }
    }

    /// Returns the names by which a rule can mean a call of `symbol`. Both vendors' names count, since hipSPARSE may be
    /// built over cuSPARSE.
    pub fn names_in_rules(&self, symbol: &str) -> [String; 3] {
        [
            symbol.into(),
            self.generic_name(Vendor::Amd),
            self.generic_name(Vendor::Nvidia),
        ]
    }

    /// The names under which `vendor` may export `variant`, the preferred first. None for a type it lacks.
    pub fn symbols(&self, vendor: Vendor, variant: Variant) -> Vec<String> {
        let letters = match vendor {
            Vendor::Amd => self.letters,
            Vendor::Nvidia => self.nvidia_letters.unwrap_or(self.letters),
        };
        let letter = letters
            .iter()
            .find(|(ty, _)| *ty == variant.ty)
            .map(|(_, letter)| *letter);
        let Some(letter) = letter.or((!self.is_typed()).then_some("")) else {
            return Vec::new();
        };
        let wide = if variant.width == Width::Bits64 { "_64" } else { "" };
        match (self.api, vendor) {
            (Api::Blas, Vendor::Amd) => vec![variant.batching.spell(&self.name.replace('?', letter)) + wide],
            (Api::Blas, Vendor::Nvidia) => {
                let name = self.nvidia_name.unwrap_or(self.name).replace('?', letter);
                let name = name.trim_start_matches("rocblas_").trim_start_matches("cublas");
                let (stem, tail) = name.strip_suffix("Ex").map_or((name, ""), |stem| (stem, "Ex"));
                let form = ["", "Batched", "StridedBatched"][variant.batching as usize];
                let name = format!("cublas{}{}{form}{tail}", stem[..1].to_uppercase(), &stem[1..]);
                // Without `_v2`, an old name is the legacy interface, which takes no handle.
                vec![format!("{name}_v2{wide}"), format!("{name}{wide}")]
            }
            (_, Vendor::Amd) => vec![self.name.replace('?', &letter.to_uppercase())],
            (_, Vendor::Nvidia) => {
                let name = self
                    .nvidia_name
                    .map_or_else(|| nvidia_spelling(self.name), String::from);
                vec![name.replace('?', &letter.to_uppercase())]
            }
        }
    }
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

/// A function or type name of AMD's, with NVIDIA's prefix.
pub fn nvidia_spelling(name: &str) -> String {
    let prefixes = [
        ("hipsparse", "cusparse"),
        ("hiprtc", "nvrtc"),
        ("hip", "cuda"),
        ("rocblas_handle", "cublasHandle_t"),
    ];
    let exchanged = prefixes
        .iter()
        .find_map(|(amd, nvidia)| Some(format!("{nvidia}{}", name.strip_prefix(amd)?)));
    exchanged.unwrap_or_else(|| name.into())
}

//! Derives each vendor's symbol names from the names in the function table.

use super::binding::{Interface, Naming};
use super::function::{Function, Variant, Width};
use super::vendor::Vendor;
use crate::data::options::Batching;
use crate::data::scalar::DataType;

impl Function {
    /// Returns the names under which `vendor` may export `variant`, the preferred one first.
    /// The list is empty if the vendor lacks the variant's type.
    pub fn symbols(&self, vendor: Vendor, variant: Variant) -> Vec<String> {
        let Some(letter) = self.type_letter(vendor, variant.ty) else {
            return Vec::new();
        };
        let width_suffix = if variant.width == Width::Bits64 { "_64" } else { "" };
        match Interface::of(self.api, vendor).naming {
            Naming::Hip | Naming::Cuda => vec![self.generic_name(vendor).replace('?', &letter.to_uppercase())],
            Naming::Rocblas => vec![variant.batching.spell(&self.name.replace('?', letter)) + width_suffix],
            Naming::Cublas => {
                let name = self.cublas_name(letter, variant.batching);
                // Where both exist, the name without `_v2` is the legacy interface, which takes no handle.
                vec![format!("{name}_v2{width_suffix}"), format!("{name}{width_suffix}")]
            }
        }
    }

    /// Returns the name that stands for all of this function's symbols in a rule: `?` for the type letters, and no
    /// suffix for a batched or a 64-bit form.
    pub fn generic_name(&self, vendor: Vendor) -> String {
        match (vendor, self.nvidia_name, self.name.strip_prefix("rocblas_")) {
            (Vendor::Amd, ..) => self.name.into(),
            (Vendor::Nvidia, Some(name), _) => name.into(),
            (Vendor::Nvidia, None, Some(name)) => format!("cublas{}", capitalise(name)),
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

    /// Returns the text that replaces `?` for `ty`, or `None` if the function does not exist in that type.
    fn type_letter(&self, vendor: Vendor, ty: DataType) -> Option<&'static str> {
        if !self.is_typed() {
            return Some("");
        }
        let letters = match vendor {
            Vendor::Amd => self.letters,
            Vendor::Nvidia => self.nvidia_letters.unwrap_or(self.letters),
        };
        let (_, letter) = letters.iter().find(|(letter_type, _)| *letter_type == ty)?;
        Some(letter)
    }

    fn cublas_name(&self, letter: &str, batching: Batching) -> String {
        let name = self.nvidia_name.unwrap_or(self.name).replace('?', letter);
        let name = name.trim_start_matches("rocblas_").trim_start_matches("cublas");
        let (stem, ex_suffix) = name.strip_suffix("Ex").map_or((name, ""), |stem| (stem, "Ex"));
        let batching_suffix = match batching {
            Batching::Plain => "",
            Batching::Batched => "Batched",
            Batching::Strided => "StridedBatched",
        };
        format!("cublas{}{batching_suffix}{ex_suffix}", capitalise(stem))
    }
}

fn capitalise(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

/// Replaces the HIP prefix of a function, type or constant with NVIDIA's.
pub fn nvidia_spelling(name: &str) -> String {
    for (amd, nvidia) in [("hipsparse", "cusparse"), ("hiprtc", "nvrtc"), ("hip", "cuda")] {
        if let Some(rest) = name.strip_prefix(amd) {
            return format!("{nvidia}{rest}");
        }
    }
    name.into()
}

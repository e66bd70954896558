//! rocBLAS's routines. Each body serves the plain, batched and strided-batched forms, and both integer widths.

mod binding;
mod level1;
mod level2;
mod level3;

use super::harness::{Step, Trial};
use super::{Body, Routine};
use crate::data::scalar::DataType;
use crate::device::function::Batching;
use crate::suite::field::Field;
use crate::suite::name::Name;
use crate::suite::record::Record;
use crate::suite::schema::Library;

pub fn routines() -> impl Iterator<Item = &'static Routine> {
    let built = [level1::ROUTINES, level2::ROUTINES, level3::ROUTINES].into_iter().flatten().copied();
    built.chain([level1::PLANNED, level2::PLANNED, level3::PLANNED].into_iter().flatten())
}

/// What a routine's file needs.
mod prelude {
    pub(super) use super::binding::{Early, call};
    pub(super) use super::{routine, takes_floats_and_half};
    pub use crate::data::options::*;
    pub use crate::data::view::Structure;
    pub use crate::device::api::blas::*;
    pub use crate::reference::sums::Sums;
    pub use crate::routines::Routine;
    pub use crate::routines::harness::{Content, Step, Trial};
    pub use crate::suite::field::Field;
}

/// The bits of a suite's `api` field.
const API_64: i64 = 1;
const API_FORTRAN: i64 = 2;
const API_INTERNAL: i64 = 4;

/// A routine with all three forms that takes the four float types, unless its entry says otherwise.
const fn routine(name: &'static str, group: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    Routine {
        library: Library::Blas,
        name,
        group,
        body: Body::Run(run),
        forms: Batching::ALL,
        name_parts: type_only,
        accepts: |case| case.has_type(Field::AType, DataType::FLOATS),
        strides: None,
        is_ours: false,
    }
}

/// A routine whose cases are expanded and counted, but not run.
const fn planned(name: &'static str, group: &'static str) -> Routine {
    Routine {
        body: Body::Skip("this routine is not implemented"),
        accepts: |_| true,
        ..routine(name, group, |_| Ok(()))
    }
}

fn takes_floats_and_half(case: &Record) -> bool {
    case.has_type(Field::AType, DataType::FLOATS) || case.has_type(Field::AType, &[DataType::F16])
}

fn type_only(name: &mut Name) {
    name.field(Field::AType).or_bad_arg();
}

pub fn write_name(parts: Option<fn(&mut Name)>, name: &mut Name) {
    parts.unwrap_or(type_only)(name.field(Field::Name));
    let api = name.record.int(Field::Api);
    name.always().word_if(api & API_64 != 0, "I64").word_if(api & API_FORTRAN != 0, "F");
}

impl Name<'_> {
    fn form_has(&self, mark: &str) -> bool {
        self.record.text(Field::Function).contains(mark)
    }

    /// A part that only the strided-batched form has.
    fn stride(&mut self, field: Field) -> &mut Self {
        self.field_if(self.form_has("_strided_batched"), field)
    }

    /// The batch count, in the two forms that have one.
    fn batch_count(&mut self) -> &mut Self {
        self.field_if(self.form_has("_batched"), Field::BatchCount)
    }

    /// A scalar as the case's type takes it, through `float`, with NaN as 0.
    fn typed_scalar(&mut self, re: Field, im: Field) -> &mut Self {
        let parts = [re, im].map(|field| f64::from(self.record.float(field) as f32));
        let [re, im] = if parts[0].is_nan() || parts[1].is_nan() { [0.0; 2] } else { parts };
        if self.record.has_type(Field::AType, DataType::COMPLEX_FLOATS) {
            self.complex(re, im)
        } else {
            self.number(re)
        }
    }
}

pub fn out_of_scope(case: &Record) -> Option<&'static str> {
    match case.int(Field::Api) {
        api if api & API_FORTRAN != 0 => Some("out of scope: the Fortran interface"),
        api if api & API_INTERNAL != 0 => Some("out of scope: rocBLAS's internal interface"),
        _ if case.flag(Field::Hmm) => Some("out of scope: managed memory"),
        _ if case.int(Field::Devices) > 1 => Some("out of scope: several devices in one case"),
        _ => None,
    }
}

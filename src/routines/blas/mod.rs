// MIGRATE
use crate::routines::{Form, Routine};
pub fn routines() -> impl Iterator<Item = &'static Routine> {
    std::iter::empty()
}
pub fn write_name(_: Option<&Form>, _: &mut crate::suite::name::Name) {}
pub fn out_of_scope(_: &crate::suite::record::Record) -> Option<&'static str> {
    None
}

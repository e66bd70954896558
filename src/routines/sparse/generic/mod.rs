// MIGRATE
pub const ROUTINES: &[&crate::routines::Routine] = &[];

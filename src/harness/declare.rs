//! The first step of a case: its routine reads the fields that it needs.

use super::Test;
use super::execution::Execution;
use super::parameters::{CaseContext, Declaration, DeclaredFields, Fields};
use super::routine::{Body, Form, split_bad_arg};
use super::scaling::Scaling;
use crate::data::random::DataKind;
use crate::suite::field::Field;
use crate::suite::record::Record;

/// A case with all of its fields read.
pub(super) struct DeclaredCase {
    pub test: Box<dyn Test>,
    pub execution: Execution,
    pub data_kind: DataKind,
}

/// Returns whether `record` is a bad-argument case.
pub(super) fn is_bad_arg(record: &Record) -> bool {
    split_bad_arg(record.text(Field::Function)).1
}

fn fields_of<'a>(form: &Form, record: &'a Record<'a>, has_given_matrix: bool) -> Fields<'a> {
    let context = CaseContext {
        batching: form.batching,
        is_bad_arg: is_bad_arg(record),
        has_given_matrix,
    };
    Fields::new(record, context)
}

fn read_fields(form: &Form, record: &Record, fields: &mut Fields) -> Option<DeclaredCase> {
    let environment = (form.routine.environment)(record);
    match form.routine.body {
        Body::Run(declare) => Some(DeclaredCase {
            test: declare(fields),
            execution: Execution {
                scaling: Scaling::declare(fields, record, form.routine.homogeneity),
                ..Execution::declare(fields, environment)
            },
            data_kind: fields.data_kind(),
        }),
        Body::OutOfScope(reason) => {
            fields.require(false, reason);
            None
        }
    }
}

/// Reads the fields of a case. The error is the reason why the case is skipped.
pub(super) fn declare(form: &Form, record: &Record, has_given_matrix: bool) -> Result<DeclaredCase, String> {
    let mut fields = fields_of(form, record, has_given_matrix);
    let declared = read_fields(form, record, &mut fields);
    match (declared, fields.into_skip_reason()) {
        (Some(declared), None) => match declared.execution.environment.missing_variable() {
            Some(name) => Err(format!("the case needs a worker that is started with its own {name}")),
            None => Ok(declared),
        },
        (_, reason) => Err(reason.unwrap_or_default()),
    }
}

/// Returns what the routine reads of `record`, and whether those values are valid. It runs nothing.
pub fn declared_fields(form: &Form, record: &Record, has_given_matrix: bool) -> DeclaredFields {
    let mut fields = fields_of(form, record, has_given_matrix);
    read_fields(form, record, &mut fields);
    fields.into_declared()
}

/// Returns the fields that a case depends on. Its routine reads no others.
pub fn declarations(form: &Form, record: &Record, has_given_matrix: bool) -> Vec<Declaration> {
    declared_fields(form, record, has_given_matrix).declared
}

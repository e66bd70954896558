//! The descriptors of the generic API: each must give back what it was told, first and last.

use super::dense::Arrangement;
use super::prelude::*;
use super::solve::set_attribute;
use super::sparse::{SpVec, case_matrix};

pub const fn sparse_vector(name: &'static str) -> Routine {
    generic(name, of_sparse_vector).named(|name| typed(name.field(Field::IndexTypeI), &[Field::N, Field::Nnz, BaseA]))
}

pub const fn sparse_matrix(name: &'static str) -> Routine {
    generic(name, of_sparse_matrix).named(|name| {
        indexed(name, &[Field::M, Field::N, BaseA]);
        name.always().field(Field::FormatA);
    })
}

pub const fn dense_vector(name: &'static str) -> Routine {
    generic(name, of_dense_vector).named(|name| typed(name, &[Field::N]))
}

pub const fn dense_matrix(name: &'static str) -> Routine {
    generic(name, of_dense_matrix)
        .named(|name| typed(name, &[Field::M, Field::N, Field::Lda, Field::OrderA, Field::BatchCount]))
}

/// The functions of one kind of descriptor. Each pair is for the plain descriptor and for the constant one.
struct Interface {
    param: Param,
    create: [&'static Function; 2],
    get: [&'static Function; 2],
    get_values: [&'static Function; 2],
    set_values: &'static Function,
    destroy: &'static Function,
}

impl Interface {
    /// `bind` binds what the descriptor is told, and `more` makes the checks that only this kind has. It
    /// learns whether the descriptor may be changed.
    fn check(
        &self,
        trial: &mut Trial,
        bind: &(dyn Fn(&mut Session) -> Step + Sync),
        more: &(dyn Fn(&mut Session, bool) -> Step + Sync),
    ) -> Step {
        let is_mutable = !trial.case.text(Field::Function).starts_with("const_");
        let [create, get, get_values] =
            [self.create, self.get, self.get_values].map(|pair| pair[usize::from(!is_mutable)]);
        trial.on_device(|session| {
            bind(session)?;
            session.create(self.param, create, self.destroy)?;
            session.expect_reported(get)?;
            session.expect_reported(get_values)?;
            if is_mutable {
                // A descriptor never follows its pointers, so the size of this array does not matter.
                session.output(VALUES, session.variant.ty, 1)?;
                session.call(self.set_values)?;
                session.expect_reported(get_values)?;
            }
            more(session, is_mutable)?;
            session.expect_reported(get)?;
            session.probe_only(self.destroy)
        })?;
        trial.nothing_to_compare()
    }
}

fn of_sparse_vector(trial: &mut Trial) -> Step {
    let vector = SpVec::new(trial, trial.ty())?;
    let interface = Interface {
        param: SP_VEC,
        create: [&CREATE_SP_VEC, &CREATE_CONST_SP_VEC],
        get: [&SP_VEC_GET, &CONST_SP_VEC_GET],
        get_values: [&SP_VEC_GET_VALUES, &CONST_SP_VEC_GET_VALUES],
        set_values: &SP_VEC_SET_VALUES,
        destroy: &DESTROY_SP_VEC,
    };
    interface.check(trial, &|session| vector.upload(session, Role::Input), &|session, _| {
        session.expect_reported(&SP_VEC_GET_INDEX_BASE)
    })
}

fn of_sparse_matrix(trial: &mut Trial) -> Step {
    let (format, ty) = (format_of(&trial.case), trial.ty());
    let (create_const, get) = match format {
        Format::Csr => (&CREATE_CONST_CSR, [&CSR_GET, &CONST_CSR_GET]),
        Format::Csc => (&CREATE_CONST_CSC, [&CSC_GET, &CONST_CSC_GET]),
        Format::Coo => (&CREATE_CONST_COO, [&COO_GET, &CONST_COO_GET]),
        Format::BlockedEll => (&CREATE_CONST_BLOCKED_ELL, [&BLOCKED_ELL_GET, &CONST_BLOCKED_ELL_GET]),
        // It has no constant form.
        Format::CooAos => (&CREATE_COO_AOS, [&COO_AOS_GET; 2]),
        Format::Bsr | Format::SlicedEll => return Err(Stop::Skip("this format has no getter".into())),
    };
    let interface = Interface {
        param: SP_MAT,
        create: [format.creator(), create_const],
        get,
        get_values: [&SP_MAT_GET_VALUES, &CONST_SP_MAT_GET_VALUES],
        set_values: &SP_MAT_SET_VALUES,
        destroy: &DESTROY_SP_MAT,
    };
    let matrix = case_matrix(trial, ty, (Field::M, Field::N))?;
    let matrix = SpMat::new(trial, matrix, ty, BaseA)?;
    let bind = |session: &mut Session| matrix.upload(session, Role::Input).map(|()| matrix.bind_properties(session));
    interface.check(trial, &bind, &|session, is_mutable| {
        session.expect_reported(&SP_MAT_GET_FORMAT)?;
        session.expect_reported(&SP_MAT_GET_INDEX_BASE)?;
        // Blocked ELL is told no count of entries, and has no batches.
        if format == Format::BlockedEll {
            return Ok(());
        }
        session.expect_reported(&SP_MAT_GET_SIZE)?;
        session.set(BATCH_COUNT, 1usize).expect_reported(&SP_MAT_GET_STRIDED_BATCH)?;
        if is_mutable { change(session, &matrix) } else { Ok(()) }
    })
}

/// Gives `SP_MAT` other arrays, a batch and other attributes.
fn change(session: &mut Session, matrix: &SpMat) -> Step {
    if let Some(setter) = matrix.storage.format.pointer_setter() {
        matrix.upload(session, Role::Input)?;
        session.call(setter)?;
    }
    matrix.set_batch(session, 2, 2)?;
    session.expect_reported(&SP_MAT_GET_STRIDED_BATCH)?;
    for (fill, diagonal) in [(Fill::Upper, Diagonal::NonUnit), (Fill::Lower, Diagonal::Unit)] {
        let attributes = [(Attribute::Fill, fill as usize), (Attribute::Diagonal, diagonal as usize)];
        attributes.into_iter().try_for_each(|(attribute, number)| set_attribute(session, attribute, number))?;
        for (attribute, number) in attributes {
            session.set(ATTRIBUTE, attribute).host_result(ATTRIBUTE_DATA, DataType::I32, 1)?;
            session.call(&SP_MAT_GET_ATTRIBUTE)?;
            session.expect_integer(ATTRIBUTE_DATA, number as i64)?;
        }
    }
    Ok(())
}

fn upload(session: &mut Session, dense: &DnOperand) -> Step {
    session.operand(&dense.operand, Role::Input).map(|()| dense.bind_properties(session, session.get(X)))
}

fn of_dense_vector(trial: &mut Trial) -> Step {
    let vector = DnOperand::new(trial, (X, trial.ty()), (trial.size(Field::N)?, 1), None, Content::Random)?;
    let interface = Interface {
        param: DN_VEC,
        create: [&CREATE_DN_VEC, &CREATE_CONST_DN_VEC],
        get: [&DN_VEC_GET, &CONST_DN_VEC_GET],
        get_values: [&DN_VEC_GET_VALUES, &CONST_DN_VEC_GET_VALUES],
        set_values: &DN_VEC_SET_VALUES,
        destroy: &DESTROY_DN_VEC,
    };
    interface.check(trial, &|session| upload(session, &vector), &|_, _| Ok(()))
}

fn of_dense_matrix(trial: &mut Trial) -> Step {
    let mut arrangement = Arrangement::of(trial, (Field::OrderA, Field::Lda))?;
    arrangement.count = trial.positive(Field::BatchCount)?;
    let shape = (trial.size(Field::M)?, trial.size(Field::N)?);
    let matrix = DnOperand::new(trial, (X, trial.ty()), shape, Some(arrangement), Content::Random)?;
    let interface = Interface {
        param: DN_MAT,
        create: [&CREATE_DN_MAT, &CREATE_CONST_DN_MAT],
        get: [&DN_MAT_GET, &CONST_DN_MAT_GET],
        get_values: [&DN_MAT_GET_VALUES, &CONST_DN_MAT_GET_VALUES],
        set_values: &DN_MAT_SET_VALUES,
        destroy: &DESTROY_DN_MAT,
    };
    interface.check(trial, &|session| upload(session, &matrix), &|session, is_mutable| {
        session.set(BATCH_COUNT, 1usize).set(BATCH_STRIDE, 0usize);
        if is_mutable {
            matrix.set_batch(session, matrix.operand.count)?;
        }
        session.expect_reported(&DN_MAT_GET_STRIDED_BATCH)
    })
}

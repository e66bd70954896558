//! Implements the creation, getters and setters of matrix and vector descriptors.
//!
//! A descriptor of the generic API just stores the arguments that it was given, by parameter name. `dense` and `sparse`
//! interpret them when an operation needs the data.

mod dense;
mod sparse;

pub use dense::DnMat;
pub use sparse::SpMat;

use crate::api::function::Function;
use crate::api::param::{Choice, Element, Kind, Param};
use crate::api::sparse::BASE;
use crate::api::sparse::descriptors::{
    ATTRIBUTE, ATTRIBUTE_BYTES, ATTRIBUTE_DATA, Attribute, BATCH_COUNT, BATCH_STRIDE, BLOCKED_ELL_GET,
    BLOCKED_ELL_SET_POINTERS, COLS, CONST_BLOCKED_ELL_GET, CONST_COO_GET, CONST_CSC_GET, CONST_CSR_GET,
    CONST_DN_MAT_GET, CONST_DN_MAT_GET_VALUES, CONST_DN_VEC_GET, CONST_DN_VEC_GET_VALUES, CONST_SP_MAT_GET_VALUES,
    CONST_SP_VEC_GET, CONST_SP_VEC_GET_VALUES, COO_AOS_GET, COO_GET, COO_SET_POINTERS, COO_SET_STRIDED_BATCH,
    CREATE_BLOCKED_ELL, CREATE_BSR, CREATE_CONST_BLOCKED_ELL, CREATE_CONST_COO, CREATE_CONST_CSC, CREATE_CONST_CSR,
    CREATE_CONST_DN_MAT, CREATE_CONST_DN_VEC, CREATE_CONST_SP_VEC, CREATE_COO, CREATE_COO_AOS, CREATE_CSC, CREATE_CSR,
    CREATE_DN_MAT, CREATE_DN_VEC, CREATE_MAT_DESCR, CREATE_SLICED_ELL, CREATE_SP_VEC, CSC_GET, CSC_SET_POINTERS,
    CSR_GET, CSR_SET_POINTERS, CSR_SET_STRIDED_BATCH, DESCR, DESTROY_DN_MAT, DESTROY_DN_VEC, DESTROY_MAT_DESCR,
    DESTROY_SP_MAT, DESTROY_SP_VEC, DIAGONAL, DN_MAT_GET, DN_MAT_GET_STRIDED_BATCH, DN_MAT_GET_VALUES,
    DN_MAT_SET_STRIDED_BATCH, DN_MAT_SET_VALUES, DN_VEC_GET, DN_VEC_GET_VALUES, DN_VEC_SET_VALUES, FILL, FORMAT,
    Format, LEADING, OFFSETS_STRIDE, ORDER, ROWS, SET_MAT_DIAG_TYPE, SET_MAT_FILL_MODE, SET_MAT_INDEX_BASE, SP_MAT,
    SP_MAT_GET_ATTRIBUTE, SP_MAT_GET_FORMAT, SP_MAT_GET_INDEX_BASE, SP_MAT_GET_SIZE, SP_MAT_GET_STRIDED_BATCH,
    SP_MAT_GET_VALUES, SP_MAT_SET_ATTRIBUTE, SP_MAT_SET_STRIDED_BATCH, SP_MAT_SET_VALUES, SP_VEC_GET,
    SP_VEC_GET_INDEX_BASE, SP_VEC_GET_VALUES, SP_VEC_SET_VALUES,
};
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::sparse::matrix::MatDescr;
use crate::data::options::{Base, Diagonal, Fill, Order};

/// Returns the implementation of every descriptor function.
#[rustfmt::skip]
pub fn table() -> Vec<Entry> {
    let vectors = [&CREATE_SP_VEC, &CREATE_CONST_SP_VEC, &CREATE_DN_VEC, &CREATE_CONST_DN_VEC];
    let destructors = [&DESTROY_SP_VEC, &DESTROY_SP_MAT, &DESTROY_DN_VEC, &DESTROY_DN_MAT];
    let getters = [
        &SP_VEC_GET, &CONST_SP_VEC_GET, &SP_VEC_GET_INDEX_BASE, &SP_VEC_GET_VALUES, &CONST_SP_VEC_GET_VALUES,
        &CSR_GET, &CSC_GET, &COO_GET, &COO_AOS_GET, &BLOCKED_ELL_GET,
        &CONST_CSR_GET, &CONST_CSC_GET, &CONST_COO_GET, &CONST_BLOCKED_ELL_GET,
        &SP_MAT_GET_SIZE, &SP_MAT_GET_FORMAT, &SP_MAT_GET_INDEX_BASE, &SP_MAT_GET_STRIDED_BATCH,
        &SP_MAT_GET_VALUES, &CONST_SP_MAT_GET_VALUES,
        &DN_VEC_GET, &CONST_DN_VEC_GET, &DN_VEC_GET_VALUES, &CONST_DN_VEC_GET_VALUES,
        &DN_MAT_GET, &CONST_DN_MAT_GET, &DN_MAT_GET_VALUES, &CONST_DN_MAT_GET_VALUES, &DN_MAT_GET_STRIDED_BATCH,
    ];
    let setters = [
        &CSR_SET_POINTERS, &CSC_SET_POINTERS, &COO_SET_POINTERS, &BLOCKED_ELL_SET_POINTERS,
        &SP_VEC_SET_VALUES, &SP_MAT_SET_VALUES, &DN_VEC_SET_VALUES, &DN_MAT_SET_VALUES,
        &SP_MAT_SET_STRIDED_BATCH, &COO_SET_STRIDED_BATCH, &CSR_SET_STRIDED_BATCH, &DN_MAT_SET_STRIDED_BATCH,
    ];
    let each = |functions: &[&'static Function], run: fn(&mut Context) -> CallResult| -> Vec<Entry> {
        functions.iter().map(|&function| (function, run)).collect()
    };
    [
        TABLE,
        &each(&vectors, |context| context.create(Descriptor::new(context))),
        &each(&destructors, |context| context.destroy()),
        &each(&getters, get),
        &each(&setters, set),
    ].concat()
}

const TABLE: &[Entry] = &[
    (&CREATE_MAT_DESCR, |context| {
        context.create(MatDescr {
            base: 0,
            fill: Fill::Lower,
            diagonal: Diagonal::NonUnit,
        })
    }),
    (&DESTROY_MAT_DESCR, |context| context.destroy()),
    (&SET_MAT_INDEX_BASE, |context| {
        context.object::<MatDescr>(DESCR)?.base = context.choice::<Base>(BASE)?.offset();
        Ok(())
    }),
    (&SET_MAT_FILL_MODE, |context| {
        context.object::<MatDescr>(DESCR)?.fill = context.choice(FILL)?;
        Ok(())
    }),
    (&SET_MAT_DIAG_TYPE, |context| {
        context.object::<MatDescr>(DESCR)?.diagonal = context.choice(DIAGONAL)?;
        Ok(())
    }),
    (&CREATE_CSR, |context| create_sparse(context, Format::Csr)),
    (&CREATE_CSC, |context| create_sparse(context, Format::Csc)),
    (&CREATE_COO, |context| create_sparse(context, Format::Coo)),
    (&CREATE_COO_AOS, |context| create_sparse(context, Format::CooAos)),
    (&CREATE_BLOCKED_ELL, |context| {
        create_sparse(context, Format::BlockedEll)
    }),
    (&CREATE_SLICED_ELL, |context| create_sparse(context, Format::SlicedEll)),
    (&CREATE_BSR, |context| create_sparse(context, Format::Bsr)),
    (&CREATE_CONST_CSR, |context| create_sparse(context, Format::Csr)),
    (&CREATE_CONST_CSC, |context| create_sparse(context, Format::Csc)),
    (&CREATE_CONST_COO, |context| create_sparse(context, Format::Coo)),
    (&CREATE_CONST_BLOCKED_ELL, |context| {
        create_sparse(context, Format::BlockedEll)
    }),
    (&SP_MAT_GET_ATTRIBUTE, get_attribute),
    (&SP_MAT_SET_ATTRIBUTE, set_attribute),
    (&CREATE_DN_MAT, create_dense),
    (&CREATE_CONST_DN_MAT, create_dense),
];

/// A descriptor of the generic API, as the latest argument for each parameter.
#[derive(Clone)]
pub struct Descriptor(Vec<(Param, u64)>);

impl Descriptor {
    fn new(context: &Context) -> Self {
        let mut properties = Vec::with_capacity(20);
        properties.extend([
            (BATCH_COUNT, 1),
            (BATCH_STRIDE, 0),
            (OFFSETS_STRIDE, 0),
            (FILL, 0),
            (DIAGONAL, 0),
        ]);
        Self(properties).with_arguments(context)
    }

    fn set(&mut self, param: Param, word: u64) {
        match self.0.iter_mut().find(|(stored, _)| stored.is(param)) {
            Some((_, known)) => *known = word,
            None => self.0.push((param, word)),
        }
    }

    fn with_arguments(mut self, context: &Context) -> Self {
        for (&param, arg) in context.call().function.params.iter().zip(context.call().args).skip(1) {
            self.set(param, arg.word());
        }
        self
    }

    /// Returns a copy of the descriptor that the call passes as `descriptor`.
    pub fn of(context: &mut Context, descriptor: Param) -> Result<Self, Status> {
        context.object::<Self>(descriptor).cloned()
    }

    /// Sets one property of a descriptor, such as the number of entries that a result turns out to have.
    pub fn update(context: &mut Context, descriptor: Param, param: Param, number: usize) -> CallResult {
        context.object::<Self>(descriptor)?.set(param, number as u64);
        Ok(())
    }

    /// Returns a property, or an error status if this kind of descriptor lacks it.
    pub fn word(&self, param: Param) -> Result<u64, Status> {
        self.0
            .iter()
            .find(|(stored, _)| stored.is(param))
            .map(|(_, word)| *word)
            .ok_or(Status::InvalidValue)
    }

    pub fn size(&self, param: Param) -> Result<usize, Status> {
        Ok(self.word(param)? as usize)
    }

    pub fn choice<C: Choice>(&self, param: Param) -> Result<C, Status> {
        C::of_key(self.word(param)? as i64).ok_or(Status::InvalidValue)
    }

    /// Returns the offset in elements of one matrix of a batch. An operand that is not batched serves every index.
    fn start(&self, stride: Param, batch_index: usize) -> Result<usize, Status> {
        match self.size(BATCH_COUNT)? {
            1 => Ok(0),
            count if batch_index < count => Ok(batch_index * self.size(stride)?),
            _ => Err(Status::InvalidSize),
        }
    }
}

fn create_sparse(context: &mut Context, format: Format) -> CallResult {
    let mut properties = Descriptor::new(context);
    properties.set(FORMAT, format as u64);
    context.create(properties)
}

fn create_dense(context: &mut Context) -> CallResult {
    let line = if context.choice::<Order>(ORDER)? == Order::Column {
        ROWS
    } else {
        COLS
    };
    if context.size(LEADING)? < context.size(line)? {
        return Err(Status::InvalidSize);
    }
    context.create(Descriptor::new(context))
}

/// Implements any getter, by writing the property of the same name through each out-parameter.
fn get(context: &mut Context) -> CallResult {
    let params = context.call().function.params;
    let properties = Descriptor::of(context, params[0])?;
    for &param in &params[1..] {
        let word = properties.word(param)?;
        match param.kind {
            Kind::Pointer(Element::Choice(choices)) => {
                let (_, number) = choices.member(word as i64).ok_or(Status::NotSupported)?.amd;
                context.write_host(param, number)?;
            }
            Kind::Pointer(Element::Int) => context.write_host(param, word as i32)?,
            _ => context.write_host(param, word)?,
        }
    }
    Ok(())
}

/// Implements any setter, by storing its arguments.
fn set(context: &mut Context) -> CallResult {
    let descriptor = context.call().function.params[0];
    *context.object(descriptor)? = Descriptor::of(context, descriptor)?.with_arguments(context);
    Ok(())
}

fn attribute(context: &Context) -> Result<Param, Status> {
    let attribute = context.choice(ATTRIBUTE)?;
    if context.size(ATTRIBUTE_BYTES)? != size_of::<i32>() {
        return Err(Status::InvalidSize);
    }
    match attribute {
        Attribute::Fill => Ok(FILL),
        Attribute::Diagonal => Ok(DIAGONAL),
    }
}

fn get_attribute(context: &mut Context) -> CallResult {
    let number = Descriptor::of(context, SP_MAT)?.word(attribute(context)?)?;
    context.write_host(ATTRIBUTE_DATA, number as i32)
}

fn set_attribute(context: &mut Context) -> CallResult {
    let param = attribute(context)?;
    let number: i32 = context.read_host(ATTRIBUTE_DATA)?;
    Descriptor::update(context, SP_MAT, param, number as usize)
}

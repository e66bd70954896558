//! Tests set_vector, get_vector, set_matrix, get_matrix and their `_async` forms.

use crate::api::blas::transfer::{
    rocblas_get_matrix, rocblas_get_matrix_async, rocblas_get_vector, rocblas_get_vector_async, rocblas_set_matrix,
    rocblas_set_matrix_async, rocblas_set_vector, rocblas_set_vector_async,
};
use crate::api::call::{Call, Object, Pointer};
use crate::api::status::Status;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Declare, Routine};
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Runner, Test};
use crate::reference::compare::Expected;
use crate::routines::blas::{has_float_or_half_type, routine};
use crate::suite::field::Field::{Incx, Incy, Lda, Ldb, Ldd, M, N};

pub const SET_GET_VECTOR: Routine = vector_copy("set_get_vector", |fields| {
    RoundTrip::declare(fields, CopyShape::Vector, CopyMode::Synchronous)
});

pub const SET_GET_VECTOR_ASYNC: Routine = vector_copy("set_get_vector_async", |fields| {
    RoundTrip::declare(fields, CopyShape::Vector, CopyMode::Asynchronous)
});

pub const SET_GET_MATRIX: Routine = matrix_copy("set_get_matrix", |fields| {
    RoundTrip::declare(fields, CopyShape::Matrix, CopyMode::Synchronous)
});

pub const SET_GET_MATRIX_ASYNC: Routine = matrix_copy("set_get_matrix_async", |fields| {
    RoundTrip::declare(fields, CopyShape::Matrix, CopyMode::Asynchronous)
});

const fn vector_copy(name: &'static str, declare: Declare) -> Routine {
    routine(name, "auxiliary", declare)
        .unbatched()
        .accepting(has_float_or_half_type)
        .named(|name| {
            name.main_type().fields(&[N, Incx, Incy, Ldd]);
        })
}

const fn matrix_copy(name: &'static str, declare: Declare) -> Routine {
    routine(name, "auxiliary", declare)
        .unbatched()
        .accepting(has_float_or_half_type)
        .leading_dimensions(|ld, values| [Lda, Ldb, Ldd].contains(&ld).then(|| values(M)))
        .named(|name| {
            name.main_type().omit_separator().fields(&[M, N, Lda, Ldb, Ldd]);
        })
}

#[derive(Clone, Copy, PartialEq)]
enum CopyShape {
    Vector,
    Matrix,
}

#[derive(Clone, Copy)]
enum CopyMode {
    Synchronous,
    Asynchronous,
}

/// The source or the destination of a copy.
struct Endpoint {
    name: &'static str,
    /// The leading dimension. A vector is copied as a matrix of one row, so this is its increment.
    ld: i64,
}

/// Copies a vector or a matrix to the device and back, with a different spacing in each of the three arrays.
struct RoundTrip {
    shape: CopyShape,
    mode: CopyMode,
    ty: DataType,
    rows: i64,
    cols: i64,
    source: Endpoint,
    on_device: Endpoint,
    target: Endpoint,
}

impl RoundTrip {
    fn declare(fields: &mut Fields, shape: CopyShape, mode: CopyMode) -> Box<dyn Test> {
        let rows = if shape == CopyShape::Matrix {
            fields.integer(M)
        } else {
            1
        };
        let ty = fields.ty();
        let cols = fields.integer(N);
        let mut endpoint = |name, field| Endpoint {
            name,
            ld: fields.integer(field),
        };
        let (source, target) = match shape {
            CopyShape::Vector => (endpoint("x", Incx), endpoint("y", Incy)),
            CopyShape::Matrix => (endpoint("A", Lda), endpoint("B", Ldb)),
        };
        let on_device = endpoint("D", Ldd);
        fields.invalid_if([&source, &on_device, &target].iter().any(|endpoint| endpoint.ld < rows));
        Box::new(Self {
            shape,
            mode,
            ty,
            rows,
            cols,
            source,
            on_device,
            target,
        })
    }

    /// Returns the call that copies from the host to the device.
    fn set(&self, from: Pointer, to: Pointer, stream: Object) -> Call {
        let rows = self.rows;
        let cols = self.cols;
        let elem_size = self.ty.size() as i64;
        let lda = self.source.ld;
        let ldb = self.on_device.ld;
        match (self.shape, self.mode) {
            (CopyShape::Vector, CopyMode::Synchronous) => rocblas_set_vector {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
            }
            .into(),
            (CopyShape::Vector, CopyMode::Asynchronous) => rocblas_set_vector_async {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
                stream,
            }
            .into(),
            (CopyShape::Matrix, CopyMode::Synchronous) => rocblas_set_matrix {
                rows,
                cols,
                elem_size,
                a: from,
                lda,
                b: to,
                ldb,
            }
            .into(),
            (CopyShape::Matrix, CopyMode::Asynchronous) => rocblas_set_matrix_async {
                rows,
                cols,
                elem_size,
                a: from,
                lda,
                b: to,
                ldb,
                stream,
            }
            .into(),
        }
    }

    /// Returns the call that copies from the device to the host.
    fn get(&self, from: Pointer, to: Pointer, stream: Object) -> Call {
        let rows = self.rows;
        let cols = self.cols;
        let elem_size = self.ty.size() as i64;
        let lda = self.on_device.ld;
        let ldb = self.target.ld;
        match (self.shape, self.mode) {
            (CopyShape::Vector, CopyMode::Synchronous) => rocblas_get_vector {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
            }
            .into(),
            (CopyShape::Vector, CopyMode::Asynchronous) => rocblas_get_vector_async {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
                stream,
            }
            .into(),
            (CopyShape::Matrix, CopyMode::Synchronous) => rocblas_get_matrix {
                rows,
                cols,
                elem_size,
                a: from,
                lda,
                b: to,
                ldb,
            }
            .into(),
            (CopyShape::Matrix, CopyMode::Asynchronous) => rocblas_get_matrix_async {
                rows,
                cols,
                elem_size,
                a: from,
                lda,
                b: to,
                ldb,
                stream,
            }
            .into(),
        }
    }

    /// Returns the status with which the copy between the device and `host` must return early, if it must.
    fn early_status(&self, host: &Endpoint) -> Option<Status> {
        let Self { rows, cols, .. } = *self;
        if rows == 0 || cols == 0 {
            return Some(Status::Success);
        }
        (rows < 0 || cols < 0 || host.ld < rows || self.on_device.ld < rows).then_some(Status::InvalidSize)
    }

    fn generate(&self, inputs: &mut Inputs, endpoint: &Endpoint, content: Content) -> CaseResult<Operand> {
        let view = match self.shape {
            CopyShape::Vector => View::vector(self.cols as usize, endpoint.ld),
            CopyShape::Matrix => View::matrix(self.rows as usize, self.cols as usize, endpoint.ld as usize),
        };
        Operand::new(inputs, endpoint.name, self.ty, view, content)
    }
}

impl Test for RoundTrip {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let set_status = self.early_status(&self.source);
        let get_status = self.early_status(&self.target);
        if set_status.is_some() || get_status.is_some() {
            runner.run_in(&[PointerMode::Host], |session| {
                let stream = session.stream();
                if let Some(status) = set_status {
                    session.expect(self.set(Pointer::NULL, Pointer::NULL, stream), status)?;
                }
                if let Some(status) = get_status {
                    session.expect(self.get(Pointer::NULL, Pointer::NULL, stream), status)?;
                }
                Ok(())
            })?;
            return checks.nothing_to_compare();
        }

        let source = self.generate(inputs, &self.source, Content::Random)?;
        let between = self.generate(inputs, &self.on_device, Content::Unread)?;
        let target = self.generate(inputs, &self.target, Content::Unread)?;
        let runs = runner.run_in(&[PointerMode::Host], |session| {
            let source = source.upload_to(session, Role::Input, PointerMode::Host)?;
            let between = between.upload(session, Role::Output)?;
            let target = target.upload_to(session, Role::Output, PointerMode::Host)?;
            if matches!(self.mode, CopyMode::Synchronous) {
                session.finish_uploads()?;
            }
            session.call(self.set(source, between, session.stream()))?;
            session.call(self.get(between, target, session.stream()))?;
            Ok((session.read(between)?, session.read(target)?))
        })?;
        let (on_device, returned): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        checks.compare_operand(&between, &on_device, |_| Expected::exactly(source.values_at(0)))?;
        checks.compare_operand(&target, &returned, |_| Expected::exactly(source.values_at(0)))
    }
}

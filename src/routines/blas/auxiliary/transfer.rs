//! Copies a vector or a matrix to the device and back, spaced differently in each of the three places.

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
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Runner, Test};
use crate::reference::compare::Expected;
use crate::suite::field::Field;

#[derive(Clone, Copy, PartialEq)]
pub enum Copied {
    Vector,
    Matrix,
}

#[derive(Clone, Copy)]
pub enum Waiting {
    InTheCall,
    OnTheStream,
}

/// One of the three places. A vector is copied as a matrix of one row, whose leading dimension is the increment.
struct Place {
    name: &'static str,
    ld: i64,
}

pub struct RoundTrip {
    copied: Copied,
    waiting: Waiting,
    ty: DataType,
    rows: i64,
    cols: i64,
    source: Place,
    on_device: Place,
    target: Place,
}

impl RoundTrip {
    pub fn declare(fields: &mut Fields, copied: Copied, waiting: Waiting) -> Box<dyn Test> {
        let rows = if copied == Copied::Matrix {
            fields.integer(Field::M)
        } else {
            1
        };
        let (ty, cols) = (fields.ty(), fields.integer(Field::N));
        let mut place = |name, field| Place {
            name,
            ld: fields.integer(field),
        };
        let (source, target) = match copied {
            Copied::Vector => (place("x", Field::Incx), place("y", Field::Incy)),
            Copied::Matrix => (place("A", Field::Lda), place("B", Field::Ldb)),
        };
        let on_device = place("D", Field::Ldd);
        fields.invalid_if([&source, &on_device, &target].iter().any(|place| place.ld < rows));
        Box::new(Self {
            copied,
            waiting,
            ty,
            rows,
            cols,
            source,
            on_device,
            target,
        })
    }

    fn set(&self, from: Pointer, to: Pointer, stream: Object) -> Call {
        let (rows, cols, elem_size) = (self.rows, self.cols, self.ty.size() as i64);
        let (lda, ldb) = (self.source.ld, self.on_device.ld);
        match (self.copied, self.waiting) {
            (Copied::Vector, Waiting::InTheCall) => rocblas_set_vector {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
            }
            .into(),
            (Copied::Vector, Waiting::OnTheStream) => rocblas_set_vector_async {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
                stream,
            }
            .into(),
            (Copied::Matrix, Waiting::InTheCall) => rocblas_set_matrix {
                rows,
                cols,
                elem_size,
                a: from,
                lda,
                b: to,
                ldb,
            }
            .into(),
            (Copied::Matrix, Waiting::OnTheStream) => rocblas_set_matrix_async {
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

    fn get(&self, from: Pointer, to: Pointer, stream: Object) -> Call {
        let (rows, cols, elem_size) = (self.rows, self.cols, self.ty.size() as i64);
        let (lda, ldb) = (self.on_device.ld, self.target.ld);
        match (self.copied, self.waiting) {
            (Copied::Vector, Waiting::InTheCall) => rocblas_get_vector {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
            }
            .into(),
            (Copied::Vector, Waiting::OnTheStream) => rocblas_get_vector_async {
                n: cols,
                elem_size,
                x: from,
                incx: lda,
                y: to,
                incy: ldb,
                stream,
            }
            .into(),
            (Copied::Matrix, Waiting::InTheCall) => rocblas_get_matrix {
                rows,
                cols,
                elem_size,
                a: from,
                lda,
                b: to,
                ldb,
            }
            .into(),
            (Copied::Matrix, Waiting::OnTheStream) => rocblas_get_matrix_async {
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

    /// The status with which the copy between the device and `host` must end at once, if it must.
    fn early(&self, host: &Place) -> Option<Status> {
        let Self { rows, cols, .. } = *self;
        if rows == 0 || cols == 0 {
            return Some(Status::Success);
        }
        (rows < 0 || cols < 0 || host.ld < rows || self.on_device.ld < rows).then_some(Status::InvalidSize)
    }

    fn operand(&self, inputs: &mut Inputs, place: &Place, content: Content) -> CaseResult<Operand> {
        let view = match self.copied {
            Copied::Vector => View::vector(self.cols as usize, place.ld),
            Copied::Matrix => View::matrix(self.rows as usize, self.cols as usize, place.ld as usize),
        };
        Operand::new(inputs, place.name, self.ty, view, content)
    }
}

impl Test for RoundTrip {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (of_set, of_get) = (self.early(&self.source), self.early(&self.target));
        if of_set.is_some() || of_get.is_some() {
            device.run_in(&[PointerMode::Host], |session| {
                let (null, stream) = (Pointer::NULL, session.stream());
                of_set.map_or(Ok(()), |status| session.expect(self.set(null, null, stream), status))?;
                of_get.map_or(Ok(()), |status| session.expect(self.get(null, null, stream), status))
            })?;
            return checks.nothing_to_compare();
        }

        let source = self.operand(inputs, &self.source, Content::Random)?;
        let between = self.operand(inputs, &self.on_device, Content::Unread)?;
        let target = self.operand(inputs, &self.target, Content::Unread)?;
        let runs = device.run_in(&[PointerMode::Host], |session| {
            let source = source.upload_to(session, Role::Input, PointerMode::Host)?;
            let between = between.upload(session, Role::Output)?;
            let target = target.upload_to(session, Role::Output, PointerMode::Host)?;
            if matches!(self.waiting, Waiting::InTheCall) {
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

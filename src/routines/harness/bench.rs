//! `--bench`: the library's own time for a case that has passed.

use super::{Monitor, Order, Session, Step, Trial, Workshop};
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::device::function::Function;
use crate::routines::{Form, split_bad_arg};
use crate::suite::field::Field;
use crate::suite::record::Record;
use crate::verdict::{Outcome, Verdict};

const MAX_CALLS: i64 = 10_000;

/// How often a timed case makes each call that does its work.
#[derive(Clone, Copy)]
pub(super) struct Repetitions {
    warm_up: usize,
    timed: usize,
}

impl Repetitions {
    pub fn of(case: &Record) -> Self {
        let count = |field, unset| if case.has(field) { case.int(field) } else { unset }.clamp(1, MAX_CALLS) as usize;
        Self { warm_up: count(Field::ColdIters, 2), timed: count(Field::Iters, 10) }
    }
}

impl Workshop {
    /// As `attempt`. Under `--bench`, a case that passed with values compared is then run again to be timed.
    pub fn run(&self, form: &Form, case: Record, order: &Order, monitor: &dyn Monitor) -> Result<Verdict, String> {
        if !self.settings.bench || split_bad_arg(case.text(Field::Function)).1 {
            return self.attempt(form, case, order, monitor);
        }
        let checked = self.attempt(form, case.clone(), order, monitor)?;
        if checked.outcome != Outcome::Passed || checked.values == 0 {
            return Ok(checked);
        }
        let timed = self.attempt(form, case, &Order { is_timed: true, ..Order::default() }, monitor)?;
        Ok(match timed.failure() {
            Some(failure) if failure.cause.ends_worker() => timed,
            // A call may keep state in an object of the library's, and then nothing promises that it can be repeated.
            Some(failure) => {
                Verdict { note: format!("not timed: repeating the call gave a {}", failure.cause), ..checked }
            }
            None => Verdict { speed: timed.speed, ..checked },
        })
    }
}

impl Trial<'_> {
    /// A product and its addition are two real operations, or eight if complex.
    pub fn count_products(&mut self, ty: DataType, products: u64) {
        if let Some(speed) = &mut self.speed {
            speed.operations += products as f64 * if ty.is_complex() { 8.0 } else { 2.0 };
        }
    }
}

impl Session<'_> {
    /// Makes the call many times, each from the same outputs and workspace, so that it ends as if made once.
    pub(super) fn time(&mut self, function: &'static Function, Repetitions { warm_up, timed }: Repetitions) -> Step {
        self.buffers.hand_over(self.device)?;
        let (mut saved, mut bytes) = (Vec::<(u64, Array)>::new(), 0);
        for index in 0..self.buffers.list.len() {
            let buffer = &self.buffers.list[index];
            bytes += if buffer.role == Role::Workspace { 0 } else { buffer.byte_count() as u64 };
            if buffer.role != Role::Input && buffer.place == PointerMode::Device && buffer.byte_count() > 0 {
                saved.push((buffer.address, self.buffers.current(self.device, index)?));
            }
        }
        let mut seconds = Vec::new();
        for _ in 0..warm_up + timed {
            saved.iter().try_for_each(|(address, array)| self.device.upload(*address, &array.bytes))?;
            let start = self.device.mark()?;
            self.call(function)?;
            seconds.push(self.device.seconds_since(start)?);
        }
        let (_, median, _) = seconds[warm_up..].select_nth_unstable_by(timed / 2, f64::total_cmp);
        let speed = self.report.speed.get_or_insert_default();
        (speed.seconds, speed.bytes) = (speed.seconds + *median, bytes);
        Ok(())
    }
}

//! Handles that live within one case. All other cases share one that is never destroyed.

use super::{Output, Session, Step};
use crate::device::api::runtime::STREAM;
use crate::device::call::Arg;
use crate::device::function::Api;
use crate::device::gpu::HandleFunctions;
use crate::device::param::CREATED;

/// The second shows that destroying the first took nothing that another needs.
const HANDLES: usize = 2;

impl Session<'_> {
    /// Creates a handle, does `work` with it and destroys it, and then does all that again. Last it does `work` with
    /// the shared handle, which must have outlived the others.
    pub fn with_new_handles(&mut self, work: impl Fn(&mut Self) -> Step<Output>) -> Step<Vec<Output>> {
        let (functions, destroy) = (HandleFunctions::of(self.pass.api), HandleFunctions::of(self.pass.api).destroy);
        let (shared, mode, stream) = (self.get(functions.handle), self.mode, self.stream());
        let (set_pointer_mode, pointer_mode) = functions.set_pointer_mode;
        let mut outputs = Vec::new();
        for _ in 0..HANDLES {
            let mut address = 0u64;
            // Not `create`, which would try a null pointer: neither library's header says what that returns.
            let created = self.set(CREATED, Arg::to_mut(&raw mut address)).call_plainly(functions.create);
            self.set(CREATED, Arg::NULL).set(functions.handle, Arg::Pointer(address));
            created?;
            self.objects.push((destroy, Arg::Pointer(address)));
            self.set(pointer_mode, mode).call_plainly(set_pointer_mode)?;
            self.set(STREAM, stream).call_plainly(functions.set_stream)?;
            outputs.push(work(self)?);
            // rocBLAS's header gives a status for a null handle. hipSPARSE's gives none here, and 2.3 accepts one.
            if self.pass.api == Api::Blas {
                self.probe_only(destroy)?;
            }
            self.destroy(functions.handle)?;
        }
        outputs.push(work(self.set(functions.handle, shared))?);
        Ok(outputs)
    }
}

//! Writes the statements that change a device buffer between two calls.

use super::block::Block;
use super::helpers::Helper;
use super::transcript::InitialContents;
use crate::api::call::BufferId;
use crate::data::array::Array;

impl Block<'_> {
    /// Writes the download of a copy, which `restore_buffer` puts back.
    pub fn save_buffer(&mut self, id: BufferId) {
        if let Some(copy) = self.download(id, "saved") {
            self.saved_copies.insert(id.number(), copy.name);
        }
    }

    pub fn restore_buffer(&mut self, id: BufferId) {
        if let Some(copy) = self.saved_copies.remove(&id.number()) {
            self.copy_to_device(id, &copy);
        }
    }

    pub fn overwrite_buffer(&mut self, id: BufferId, contents: &Array) {
        if self.variables[id.number()].is_some() {
            let name = self.session.buffers[id.number()].name;
            let host = self.declare_values(&format!("{name}_new"), contents);
            self.copy_to_device(id, &host.name);
        }
    }

    fn copy_to_device(&mut self, id: BufferId, host: &str) {
        self.wait();
        if let InitialContents::Far(..) = self.session.buffers[id.number()].contents
            && let Some(variable) = self.variables[id.number()].clone()
        {
            return self.upload_far(&variable, host);
        }
        let (address, element) = self.address_within(id, 0);
        let len = self.session.buffers[id.number()].len();
        let statement = format!("overwrite({address}, {host}, {len} * sizeof({element}));");
        self.body.helpers.insert(Helper::Overwrite);
        self.body.line(&statement);
    }
}

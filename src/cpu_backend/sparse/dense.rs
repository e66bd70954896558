//! Loads and stores the dense vectors and column-major matrices of the typed API.

use crate::api::sparse::typed::DenseParams;
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::data::options::Operation;

/// A dense matrix, copied from the device.
pub struct DenseColumns<T> {
    /// The columns of `op(matrix)`.
    pub columns: Vec<Vec<T>>,
    height: usize,
}

impl<T: Element> DenseColumns<T> {
    pub fn new(height: usize, columns: Vec<Vec<T>>) -> Self {
        Self { columns, height }
    }

    /// Loads `op(matrix)`, which has `rows` rows and `cols` columns.
    pub fn load(
        context: &mut Context,
        params: DenseParams,
        operation: Operation,
        (rows, cols): (usize, usize),
    ) -> Result<Self, Status> {
        let (height, width) = operation.shape(rows, cols);
        let addresses = column_addresses::<T>(context, params, height)?.take(width);
        let columns = addresses.map(|address| context.device.memory.load_as(address, T::TYPE, height));
        Ok(Self::new(height, columns.collect::<Result<_, _>>()?).apply(operation))
    }

    /// Writes `op(self)`.
    pub fn store(self, context: &mut Context, params: DenseParams, operation: Operation) -> CallResult {
        let Self { columns, height } = self.apply(operation);
        let addresses = column_addresses::<T>(context, params, height)?;
        for (column, address) in columns.iter().zip(addresses) {
            context.device.memory.store_as(address, T::TYPE, column)?;
        }
        Ok(())
    }

    fn apply(self, operation: Operation) -> Self {
        if operation == Operation::None {
            return self;
        }
        let conjugate = operation == Operation::ConjugateTranspose;
        let row = |row: usize| {
            self.columns
                .iter()
                .map(|column| column[row].conj_if(conjugate))
                .collect()
        };
        Self::new(self.columns.len(), (0..self.height).map(row).collect())
    }
}

/// Returns the address of each column. If the function has no leading dimension, the operand is a vector.
fn column_addresses<T>(
    context: &Context,
    params: DenseParams,
    height: usize,
) -> Result<impl Iterator<Item = u64> + use<T>, Status> {
    let leading = if context.takes(params.leading) {
        context.size(params.leading)?
    } else {
        height
    };
    let first = context.address(params.values);
    let column_bytes = (leading * size_of::<T>()) as u64;
    if leading < height {
        Err(Status::InvalidSize)
    } else {
        Ok((0..).map(move |col| first + col * column_bytes))
    }
}

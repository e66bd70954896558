//! Sparse operands and results of the generic API, and the descriptors that present them to the library.

use super::layout::{Layout, Storage};
use super::prelude::*;
use super::signature::index_fields;
use crate::data::generate::distinct_below;
use crate::data::scalar::real;

/// The parameters of a sparse matrix's arrays.
pub const ARRAYS: [Param; 3] = [ROW_DATA, COL_DATA, VALUES];

/// A sparse matrix or a strided batch of them, encoded before the device is taken.
pub struct SpMat {
    pub members: Vec<Sparse>,
    pub storage: Storage,
    /// As `ARRAYS` names them.
    pub arrays: [Array; 3],
    extents: Vec<(Param, usize)>,
}

/// The case's matrix. In a format of blocks, it is grown to whole ones.
pub fn case_matrix(trial: &mut Trial, ty: DataType, (rows, cols): (Field, Field)) -> Step<Sparse> {
    if !matches!(format_of(&trial.case), Format::Bsr | Format::BlockedEll) {
        return trial.matrix(ty, rows, cols);
    }
    let side = trial.positive(Field::BlockDim)?;
    trial.block_matrix(ty, [rows, cols], (side, side), Seeds::Elements)
}

impl SpMat {
    /// In the case's format, with the base that the field `base` gives.
    pub fn new(trial: &mut Trial, matrix: Sparse, ty: DataType, base: Field) -> Step<Self> {
        Self::batch(trial, matrix, 1, ty, base)
    }

    /// The members of a batch must have equally many entries, so each is the one before, rotated. Their
    /// offsets are equal too, unless the case sets `permute`.
    pub fn batch(trial: &mut Trial, first: Sparse, count: usize, ty: DataType, base: Field) -> Step<Self> {
        trial.keep(if base == Field::BaseB { "second-matrix" } else { "matrix" }, &first);
        let format = format_of(&trial.case);
        let group = match format {
            Format::Bsr | Format::BlockedEll => trial.positive(Field::BlockDim)?,
            Format::SlicedEll => trial.positive(Field::SliceSize)?,
            _ => 1,
        };
        let blocked_ell = trial.profile().conventions.blocked_ell;
        let storage =
            Storage { format, group, direction: trial.choice(Field::DirA)?, base: trial.choice(base)?, blocked_ell };
        let most = storage.most_values(&first).saturating_mul(count);
        trial.reserve(ty, most, most / 2)?;
        let mut members = vec![first];
        let across = usize::from(trial.case.flag(Field::Permute));
        let steps = if format == Format::Csc { (1, across) } else { (across, 1) };
        (1..count).for_each(|member| members.push(rotated(&members[member - 1], steps)));

        let Layout { extents, mut row_data, mut col_data, mut values } = storage.lay_out(&members[0]);
        for layout in members[1..].iter().map(|member| storage.lay_out(member)) {
            row_data.extend(layout.row_data);
            col_data.extend(layout.col_data);
            values.extend(layout.values);
        }
        let fields = index_fields(format);
        let encode = |indices: Vec<i64>, field: Field| -> Step<Array> {
            let numbers: Vec<Value> = indices.into_iter().map(|index| real(index as f64)).collect();
            Ok(Array::of_values(trial.data_type(field)?, &numbers))
        };
        let arrays =
            [encode(row_data, fields[0])?, encode(col_data, fields[fields.len() - 1])?, Array::of_values(ty, &values)];
        Ok(Self { members, storage, arrays, extents })
    }

    /// A matrix that is no batch serves every member.
    pub fn member(&self, member: usize) -> &Sparse {
        &self.members[member % self.members.len()]
    }

    pub fn upload(&self, session: &mut Session, role: Role) -> Step {
        let mut arrays = ARRAYS.into_iter().zip(&self.arrays);
        arrays.try_for_each(|(param, array)| session.buffer(param, array, role, PointerMode::Device).map(drop))
    }

    /// Uploads the arrays as inputs, and binds a descriptor of them to `param`.
    pub fn bind(&self, session: &mut Session, param: Param) -> Step {
        self.upload(session, Role::Input)?;
        self.describe(session, param)
    }

    /// Binds all that a descriptor is told but for the arrays.
    pub fn bind_properties(&self, session: &mut Session) {
        let [row_data, col_data, values] = &self.arrays;
        let order = if self.storage.direction == Direction::Row { Order::Row } else { Order::Column };
        for &(param, size) in &self.extents {
            session.set(param, size);
        }
        session.set(ROW_TYPE, row_data.ty).set(COL_TYPE, col_data.ty).set(VALUE_TYPE, values.ty);
        session.set(FORMAT, self.storage.format).set(BASE, self.storage.base).set(ORDER, order);
        session.set(SPARSE_TYPE, values.ty).set(BLOCK_ORDER, order);
    }

    /// Binds a descriptor of whatever `ARRAYS` are bound to.
    pub fn describe(&self, session: &mut Session, param: Param) -> Step {
        self.bind_properties(session);
        session.create(param, self.storage.format.creator(), &DESTROY_SP_MAT)
    }

    /// Tells `SP_MAT` that it has `count` members of this matrix's size, for a batch of `products`.
    pub fn set_batch(&self, session: &mut Session, count: usize, products: usize) -> Step {
        let stride = |array: &Array| if count == 1 { 0 } else { array.len() / self.members.len() };
        session.set(BATCH_COUNT, count).set(PRODUCT_COUNT, products);
        session.set(OFFSETS_STRIDE, stride(&self.arrays[0])).set(BATCH_STRIDE, stride(&self.arrays[2]));
        session.call(match self.storage.format {
            Format::Csr | Format::Csc => &CSR_SET_STRIDED_BATCH,
            Format::Coo => &COO_SET_STRIDED_BATCH,
            _ => &SP_MAT_SET_STRIDED_BATCH,
        })
    }

    /// For a result that must come out as this matrix: binds a descriptor that has no entries yet.
    pub fn describe_result(&self, session: &mut Session, param: Param) -> Step {
        self.bind_properties(session);
        session.set(NNZ, 0usize).set(ELL_COLS, 0usize);
        session.set(ROW_DATA, Arg::NULL).set(COL_DATA, Arg::NULL).set(VALUES, Arg::NULL);
        if self.is_compressed() {
            session.output(ROW_DATA, self.arrays[0].ty, self.arrays[0].len())?;
        }
        session.set(RESULT_OFFSETS, session.get(ROW_DATA));
        session.create(param, self.storage.format.creator(), &DESTROY_SP_MAT)
    }

    /// Checks the size that the library has found for the result, and gives it poisoned arrays of that size.
    pub fn make_room(&self, session: &mut Session, param: Param) -> Step {
        self.bind_properties(session.alias(SP_MAT, param));
        if self.storage.format == Format::BlockedEll {
            session.set(COL_DATA, Arg::NULL).set(VALUES, Arg::NULL).expect_reported(&BLOCKED_ELL_GET)?;
        } else {
            session.expect_reported(&SP_MAT_GET_SIZE)?;
        }
        session.alias(ROW_DATA, RESULT_OFFSETS);
        for (param, array) in ARRAYS.into_iter().zip(&self.arrays).skip(usize::from(self.is_compressed())) {
            // rocSPARSE's setter for COO refuses a null pointer even for an empty array.
            if array.bytes.is_empty() {
                session.scratch(param, 0)
            } else {
                session.output(param, array.ty, array.len())
            }?;
        }
        self.storage.format.pointer_setter().map_or(Ok(()), |setter| session.call(setter))
    }

    fn is_compressed(&self) -> bool {
        matches!(self.storage.format, Format::Csr | Format::Csc)
    }

    /// The arrays of a result. Of one without rows or columns, a library need not write even the offsets.
    pub fn read(&self, session: &mut Session) -> Step<Option<[Output; 3]>> {
        if self.members[0].rows == 0 || self.members[0].cols == 0 {
            return Ok(None);
        }
        Ok(Some([session.read(ROW_DATA)?, session.read(COL_DATA)?, session.read(VALUES)?]))
    }

    /// Orders the entries of each row, or in CSC of each column, of a result that need not be ordered.
    pub fn sort_lines(&self, [_, indices, values]: &mut [Output; 3]) {
        let matrix = &self.members[0];
        let mut lines = if self.storage.format == Format::Csc { matrix.columns.clone() } else { matrix.row_indices() };
        lines.sort_unstable();
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_key(|&entry| (lines[entry], indices.array.get(entry).re as i64));
        for Output { array, .. } in [indices, values] {
            array.bytes = order.iter().flat_map(|&entry| array.element(entry)).copied().collect();
        }
    }

    /// Each result must have this matrix's pattern, and `values`.
    pub fn compare(&self, trial: &mut Trial, results: &[Option<[Output; 3]>], values: &Expected) -> Step {
        trial.count_checked(0);
        results.iter().flatten().try_for_each(|[row_data, col_data, found]| {
            trial.compare_exactly(row_data, &self.arrays[0].values())?;
            trial.compare_exactly(col_data, &self.arrays[1].values())?;
            trial.compare(found, values)
        })
    }
}

/// Each entry moved down and right, and negated.
fn rotated(matrix: &Sparse, (down, right): (usize, usize)) -> Sparse {
    let moved =
        matrix.entries().map(|(row, col, value)| ((row + down) % matrix.rows, (col + right) % matrix.cols, -value));
    Sparse::of_entries(matrix.rows, matrix.cols, moved.collect())
}

/// A sparse vector of size `N` with `nnz` entries.
pub struct SpVec {
    pub size: usize,
    pub indices: Vec<usize>,
    pub values: Array,
    stored_indices: Array,
    base: Base,
}

impl SpVec {
    pub fn new(trial: &mut Trial, ty: DataType) -> Step<Self> {
        let (size, nnz, base): (_, _, Base) = (trial.size(Field::N)?, trial.size(Field::Nnz)?, trial.choice(BaseA)?);
        if nnz > size {
            return Err(Stop::Skip("the suite gives a sparse vector more entries than its size".into()));
        }
        let values = Array::of_values(ty, &trial.values(ty, nnz)?);
        let indices = distinct_below(size, nnz, &mut trial.random);
        let stored_indices = Array::of_indices(trial.data_type(Field::IndexTypeI)?, &indices, base.offset());
        Ok(Self { size, indices, values, stored_indices, base })
    }

    /// Uploads the arrays, the values as `role`, and binds all that a descriptor is told.
    pub fn upload(&self, session: &mut Session, role: Role) -> Step {
        session.set(SIZE, self.size).set(NNZ, self.indices.len()).set(BASE, self.base);
        session.set(ROW_TYPE, self.stored_indices.ty).set(VALUE_TYPE, self.values.ty);
        session.input(COL_DATA, &self.stored_indices)?;
        session.buffer(VALUES, &self.values, role, PointerMode::Device).map(drop)
    }
}

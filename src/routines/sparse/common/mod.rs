//! Operands and checks that routines of several groups share.
//!
//! An operand usually has three types. Its `...Parameters` are read from the case. A host type holds the generated
//! data, already encoded so that little work is left while the device is locked. A `Device...` type holds the pointers
//! that are passed to the library.
//!
//! | Files | Contents |
//! |---|---|
//! | `csr_matrix`, `bsr_matrix`, `hyb_matrix` | A sparse input matrix of the typed API |
//! | `dense_operand`, `sparse_indices` | A dense vector or matrix, and the indices of a sparse vector |
//! | `expected_csr` | A sparse result, which the library first counts and then fills |
//! | `sparse_dense_product` | The operands and the reference of the products of levels 2 and 3 |
//! | `triangular_matrix`, `pivot` | Triangular matrices, solvable or with a deliberate zero pivot |
//! | `triangular_solve` | What the solvers of levels 2 and 3 share |

pub mod bsr_matrix;
pub mod csr_matrix;
pub mod dense_operand;
pub mod expected_csr;
pub mod hyb_matrix;
pub mod pivot;
pub mod sparse_dense_product;
pub mod sparse_indices;
pub mod triangular_matrix;
pub mod triangular_solve;

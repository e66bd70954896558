//! The operands and steps that routines of the generic API share.
//!
//! | Files | Contents |
//! |---|---|
//! | `formats`, `value_types` | The formats, index types and value types that routines accept |
//! | `sparse_layout`, `sparse_matrix` | A sparse matrix: its arrays in each format, and their upload |
//! | `sparse_descriptor`, `access` | The calls that create, change and query a descriptor |
//! | `generic_dense`, `sparse_vector` | Dense operands and sparse vectors |
//! | `sparse_result` | A sparse result, whose size the library works out |
//! | `batch`, `sequence`, `workspaces` | Strided batches, several operations on one descriptor, and their workspaces |
//! | `multiplication`, `solve_step` | One SpMV or SpMM, and one SpSV or SpSM |
//! | `combination`, `conversion_parameters` | What SpGEAM and SpGEMM share, and what the two conversions share |

pub mod access;
pub mod batch;
pub mod combination;
pub mod conversion_parameters;
pub mod formats;
pub mod generic_dense;
pub mod multiplication;
pub mod sequence;
pub mod solve_step;
pub mod sparse_descriptor;
pub mod sparse_layout;
pub mod sparse_matrix;
pub mod sparse_result;
pub mod sparse_vector;
pub mod value_types;
pub mod workspaces;

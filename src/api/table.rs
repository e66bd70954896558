//! The macro in which the function table is written.

/// Declares entries of the function table, and lists them in a static named `ALL`.
///
/// An entry is `STATIC: cName { header_name: Type = PARAM, ... } = function;`, where `X` in `cName` stands for the
/// type letter. It defines:
///
/// - the static `Function`, by which backends and rules identify the function;
/// - a struct `cName`, so that a call names every argument and cannot omit one;
/// - a function `cName` that turns that struct into a `Call`.
///
/// A function with the same parameter names as another is `STATIC: cName(otherName, CHANGED, ...) = function;`.
/// It takes the other's struct, and each `CHANGED` replaces the `Param` of the same name.
macro_rules! functions {
    ($($entry:ident: $name:ident $params:tt = $function:expr;)*) => {
        $($crate::api::table::functions!(@entry $entry $name $params $function);)*
        pub(in crate::api) static ALL: &[&$crate::api::function::Function] = &[$(&$entry),*];
    };
    (@entry $entry:ident $name:ident { $($field:ident: $ty:ty = $param:expr),* $(,)? } $function:expr) => {
        pub static $entry: $crate::api::function::Function = $function.taking(&$name::PARAMS, $name::NAMES);

        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types, non_snake_case)]
        pub struct $name {
            $(pub $field: $ty),*
        }

        impl $name {
            const NAMES: &[&str] = &[$(stringify!($field)),*];
            const PARAMS: [$crate::api::param::Param; Self::NAMES.len()] = [$($param),*];

            fn for_function(self, function: &'static $crate::api::function::Function) -> $crate::api::call::Call {
                $crate::api::call::Call::new(function, vec![$(self.$field.into()),*])
            }
        }

        impl From<$name> for $crate::api::call::Call {
            fn from(arguments: $name) -> Self {
                $name(arguments)
            }
        }

        #[allow(non_snake_case)]
        pub fn $name(arguments: $name) -> $crate::api::call::Call {
            arguments.for_function(&$entry)
        }
    };
    (@entry $entry:ident $name:ident ($other:ident $(, $changed:expr)*) $function:expr) => {
        pub static $entry: $crate::api::function::Function =
            $function.taking(&$crate::api::param::replaced($other::PARAMS, &[$($changed),*]), $other::NAMES);

        #[allow(non_snake_case)]
        pub fn $name(arguments: $other) -> $crate::api::call::Call {
            arguments.for_function(&$entry)
        }
    };
}
pub(super) use functions;

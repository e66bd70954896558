//! The parameters of C functions: their names, their C types, and the values that a library must reject.

use super::vendor::Vendor;
use crate::data::generate::Pattern;
use crate::data::options::{Action, Base, Diagonal, Direction, Fill, Operation, Order, Partition, PointerMode, Side};
use crate::data::scalar::DataType;

/// The type that a pointer points at, or the type of a float that is passed by value.
#[derive(Clone, Copy, Debug)]
pub enum Element {
    /// The type that the function's letter names.
    Data,
    /// The real part of that type.
    Real,
    Float,
    Double,
    Int,
    /// A `rocblas_int`, which the 64-bit interface widens.
    ApiInt,
    Int64,
    Usize,
    Void,
    /// A C type in AMD's spelling.
    Named(&'static str),
    /// A C enum.
    Choice(&'static Choices),
}

/// The C type of a parameter.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Handle,
    /// An opaque pointer type in AMD's spelling.
    Object(&'static str),
    /// An `int`, which the 64-bit interface widens.
    Int,
    Int64,
    Unsigned,
    Usize,
    Choice(&'static Choices),
    /// A real or complex float that is passed by value.
    Value(Element),
    Pointer(Element),
    /// A pointer that the batched form takes as an array of pointers.
    Operand(Element),
    /// A batch stride, which only the strided-batched form takes.
    Stride,
    /// The batch count, which only the two batched forms take.
    BatchCount,
}

impl Kind {
    /// Returns whether the parameter is a pointer in C.
    pub fn is_address(self) -> bool {
        matches!(
            self,
            Self::Handle | Self::Object(_) | Self::Pointer(_) | Self::Operand(_)
        )
    }
}

/// An invalid argument that a library must reject.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum BadArgument {
    #[strum(to_string = "null")]
    Null,
    #[strum(to_string = "-1")]
    Negative,
    #[strum(to_string = "0")]
    Zero,
    #[strum(to_string = "no member of its enum")]
    Unknown,
    #[strum(to_string = "{0}")]
    Number(f64),
}

/// A parameter of a function in the table.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// The parameter's purpose. It is the same in every function that has such a parameter, so the CPU backend and the
    /// rules find arguments by it. Routines use the header's names instead.
    pub name: &'static str,
    pub kind: Kind,
    /// The invalid values that the bad-argument cases try.
    pub bad_arguments: &'static [BadArgument],
}

impl Param {
    /// Declares a parameter. By default, a pointer or an object must not be null.
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        let bad_arguments: &[BadArgument] = match kind {
            Kind::Handle | Kind::Object(_) | Kind::Pointer(_) | Kind::Operand(_) => &[BadArgument::Null],
            _ => &[],
        };
        Self {
            name,
            kind,
            bad_arguments,
        }
    }

    /// Returns whether both parameters have the same purpose, whatever their C types.
    #[inline]
    pub fn is(self, other: Self) -> bool {
        self.name == other.name
    }

    pub const fn int(name: &'static str) -> Self {
        Self::new(name, Kind::Int)
    }

    /// Declares an `int` that must not be negative.
    pub const fn size(name: &'static str) -> Self {
        Self::int(name).rejecting(&[BadArgument::Negative])
    }

    pub const fn pointer(name: &'static str, element: Element) -> Self {
        Self::new(name, Kind::Pointer(element))
    }

    pub const fn object(name: &'static str, c_type: &'static str) -> Self {
        Self::new(name, Kind::Object(c_type))
    }

    pub const fn choice(name: &'static str, choices: &'static Choices) -> Self {
        Self::new(name, Kind::Choice(choices))
    }

    /// Sets the invalid values that the library must reject.
    pub const fn rejecting(self, bad_arguments: &'static [BadArgument]) -> Self {
        Self { bad_arguments, ..self }
    }

    /// Marks the parameter as one that the library does not validate.
    pub const fn unchecked(self) -> Self {
        self.rejecting(&[])
    }

    /// Returns the same parameter with another C type.
    pub const fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Returns the out-parameter through which a function creates this kind of object.
    pub const fn created(self) -> Self {
        match self.kind {
            Kind::Object(c_type) => Self::pointer(CREATED.name, Element::Named(c_type)),
            _ => CREATED,
        }
    }
}

/// Returns `params`, in which each of `changed` has replaced the parameter of the same name.
pub const fn replaced<const COUNT: usize>(mut params: [Param; COUNT], mut changed: &[Param]) -> [Param; COUNT] {
    while let [param, rest @ ..] = changed {
        let mut position = 0;
        while !params[position].name.eq_ignore_ascii_case(param.name) {
            position += 1;
        }
        params[position] = *param;
        changed = rest;
    }
    params
}

/// The out-parameter in which a `Create` function returns its new object.
pub const CREATED: Param = Param::pointer("created", Element::Void);

/// A C enum as both vendors spell it.
#[derive(Debug)]
pub struct Choices {
    pub amd: Spelling,
    pub nvidia: Spelling,
    pub members: &'static [Member],
}

/// One vendor's names for a C enum.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub c_type: &'static str,
    /// The prefix of each member's name.
    pub prefix: &'static str,
}

/// A member of a C enum, with each vendor's name and number for it.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The number that a routine passes: the discriminant of our enum, or else AMD's number.
    pub key: i64,
    pub amd: (&'static str, i32),
    pub nvidia: Option<(&'static str, i32)>,
}

impl Member {
    /// Declares a member that has the same name and number for both vendors.
    pub const fn same(name: &'static str, number: i32) -> Self {
        Self {
            key: number as i64,
            amd: (name, number),
            nvidia: Some((name, number)),
        }
    }

    pub const fn amd_only(name: &'static str, number: i32) -> Self {
        Self {
            nvidia: None,
            ..Self::same(name, number)
        }
    }

    /// Declares a member that the vendors name or number differently. `key` is our own number for it.
    pub const fn differing(key: u8, amd: (&'static str, i32), nvidia: (&'static str, i32)) -> Self {
        Self {
            key: key as i64,
            amd,
            nvidia: Some(nvidia),
        }
    }

    /// Returns `vendor`'s name and number, or `None` if its enum lacks this member.
    pub fn of(&self, vendor: Vendor) -> Option<(&'static str, i32)> {
        match vendor {
            Vendor::Amd => Some(self.amd),
            Vendor::Nvidia => self.nvidia,
        }
    }
}

impl Choices {
    /// A value that is neither a key nor a number of any enum.
    pub const UNKNOWN: i64 = 9999;

    /// Declares an enum. `amd` and `nvidia` each hold a C type and the prefix of its members.
    pub const fn new(amd: [&'static str; 2], nvidia: [&'static str; 2], members: &'static [Member]) -> Self {
        Self {
            amd: Spelling {
                c_type: amd[0],
                prefix: amd[1],
            },
            nvidia: Spelling {
                c_type: nvidia[0],
                prefix: nvidia[1],
            },
            members,
        }
    }

    pub fn spelling(&self, vendor: Vendor) -> Spelling {
        match vendor {
            Vendor::Amd => self.amd,
            Vendor::Nvidia => self.nvidia,
        }
    }

    pub fn member(&self, key: i64) -> Option<&Member> {
        self.members.iter().find(|member| member.key == key)
    }

    /// Returns the key of the member to which `vendor` gives `number`.
    pub fn key_of(&self, vendor: Vendor, number: i64) -> Option<i64> {
        let numbered = |member: &&Member| member.of(vendor).is_some_and(|(_, value)| i64::from(value) == number);
        self.members.iter().find(numbered).map(|member| member.key)
    }
}

/// A Rust enum whose discriminants are the keys of a C enum's members.
pub trait Choice: Copy {
    fn key(self) -> i64;
    fn of_key(key: i64) -> Option<Self>;
}

/// Implements `Choice` for enums, so that they can be arguments in the function table.
macro_rules! choices {
    ($($name:ty),*) => {$(
        impl $crate::api::param::Choice for $name {
            fn key(self) -> i64 {
                self as i64
            }

            fn of_key(key: i64) -> Option<Self> {
                Self::from_repr(key.try_into().ok()?)
            }
        }
    )*};
}
pub(crate) use choices;

choices!(
    Action,
    Base,
    DataType,
    Diagonal,
    Direction,
    Fill,
    Operation,
    Order,
    Partition,
    Pattern,
    PointerMode,
    Side
);

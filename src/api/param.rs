//! A parameter of a C function: its name, its C type, and the values that the API must refuse.

use super::vendor::Vendor;
use crate::data::generate::Pattern;
use crate::data::options::{Action, Base, Diagonal, Direction, Fill, Operation, Order, Partition, PointerMode, Side};
use crate::data::scalar::DataType;

/// What a pointer points at, or the type of a float passed by value.
#[derive(Clone, Copy, Debug)]
pub enum Element {
    /// The type that the function's letter names.
    Data,
    /// That type's real part.
    Real,
    Float,
    Double,
    Int,
    /// `rocblas_int`, which the 64-bit interface widens.
    ApiInt,
    Int64,
    Usize,
    Void,
    /// A C type in AMD's spelling.
    Named(&'static str),
    Choice(&'static Choices),
}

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
    Value(Element),
    Pointer(Element),
    /// A pointer that the batched form takes as an array of pointers.
    Operand(Element),
    /// Only the strided-batched form has it.
    Stride,
    /// Only the two batched forms have it.
    BatchCount,
}

/// An argument that the API must refuse.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Misuse {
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

/// `name` says what the parameter is for, in the same way in every function that has such a one. The CPU library and
/// the profiles find arguments by it; callers use the names of the header.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub kind: Kind,
    pub misuses: &'static [Misuse],
}

impl Param {
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        let misuses: &[Misuse] = match kind {
            Kind::Handle | Kind::Object(_) | Kind::Pointer(_) | Kind::Operand(_) => &[Misuse::Null],
            _ => &[],
        };
        Self { name, kind, misuses }
    }

    /// Whether the two are for the same thing, whatever their C types.
    #[inline]
    pub fn is(self, other: Self) -> bool {
        self.name == other.name
    }

    pub const fn int(name: &'static str) -> Self {
        Self::new(name, Kind::Int)
    }

    /// An `int` that may not be negative.
    pub const fn size(name: &'static str) -> Self {
        Self::int(name).refusing(&[Misuse::Negative])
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

    pub const fn refusing(self, misuses: &'static [Misuse]) -> Self {
        Self { misuses, ..self }
    }

    /// For a function that accepts any value here.
    pub const fn unchecked(self) -> Self {
        self.refusing(&[])
    }

    /// The same argument as another C type.
    pub const fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The out-parameter through which a function creates this object.
    pub const fn created(self) -> Self {
        match self.kind {
            Kind::Object(c_type) => Self::pointer(CREATED.name, Element::Named(c_type)),
            _ => CREATED,
        }
    }
}

/// `params`, with each of `changed` in the place of the one that has its name.
pub const fn replaced<const COUNT: usize>(mut params: [Param; COUNT], mut changed: &[Param]) -> [Param; COUNT] {
    while let [param, rest @ ..] = changed {
        let mut place = 0;
        while !params[place].name.eq_ignore_ascii_case(param.name) {
            place += 1;
        }
        (params[place], changed) = (*param, rest);
    }
    params
}

/// Where a `Create` function puts its new object.
pub const CREATED: Param = Param::pointer("created", Element::Void);

/// A C enum as both vendors spell it.
#[derive(Debug)]
pub struct Choices {
    pub amd: Spelling,
    pub nvidia: Spelling,
    pub members: &'static [Member],
}

#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub c_type: &'static str,
    /// What each member's name starts with.
    pub prefix: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The number that a routine binds: the discriminant of our enum, or else AMD's number.
    pub key: i64,
    pub amd: (&'static str, i32),
    pub nvidia: Option<(&'static str, i32)>,
}

impl Member {
    /// Both vendors give it this name and number.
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

    pub const fn differing(key: u8, amd: (&'static str, i32), nvidia: (&'static str, i32)) -> Self {
        Self {
            key: key as i64,
            amd,
            nvidia: Some(nvidia),
        }
    }

    pub fn of(&self, vendor: Vendor) -> Option<(&'static str, i32)> {
        match vendor {
            Vendor::Amd => Some(self.amd),
            Vendor::Nvidia => self.nvidia,
        }
    }
}

impl Choices {
    /// A key, and a number, that no enum has.
    pub const UNKNOWN: i64 = 9999;

    /// `amd` and `nvidia` are each a C type and the prefix of its members.
    pub const fn new(amd: [&'static str; 2], nvidia: [&'static str; 2], members: &'static [Member]) -> Self {
        let (amd, nvidia) = (
            Spelling {
                c_type: amd[0],
                prefix: amd[1],
            },
            Spelling {
                c_type: nvidia[0],
                prefix: nvidia[1],
            },
        );
        Self { amd, nvidia, members }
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

    /// The key of the member that `vendor` numbers `number`.
    pub fn key_of(&self, vendor: Vendor, number: i64) -> Option<i64> {
        let numbered = |member: &&Member| member.of(vendor).is_some_and(|(_, own)| i64::from(own) == number);
        self.members.iter().find(numbered).map(|member| member.key)
    }
}

/// One of our enums whose discriminant is the key of a C enum's member.
pub trait Choice: Copy {
    fn key(self) -> i64;
    fn of_key(key: i64) -> Option<Self>;
}

/// Lists the enums that may stand in the function table as arguments.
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

//! The floating-point types, as CUDA spells them and as memory holds them.

use half::{bf16, f16};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Number {
    Half,
    Half2,
    Bfloat,
    Bfloat2,
    /// `_Float16`, whose arithmetic LLVM sees; that of the four above is inline assembly.
    NativeHalf,
    Float,
    Double,
}

impl Number {
    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "__half",
            Self::Half2 => "__half2",
            Self::Bfloat => "__nv_bfloat16",
            Self::Bfloat2 => "__nv_bfloat162",
            Self::NativeHalf => "_Float16",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    pub fn is_pair(self) -> bool {
        matches!(self, Self::Half2 | Self::Bfloat2)
    }

    /// The bytes of one number, of which a pair has two.
    pub fn scalar_bytes(self) -> usize {
        match self {
            Self::Float => 4,
            Self::Double => 8,
            _ => 2,
        }
    }

    pub fn bytes(self) -> usize {
        self.scalar_bytes() << usize::from(self.is_pair())
    }

    /// Converts an expression of type `float` or `double`.
    pub fn convert(self, value: &str) -> String {
        match self {
            Self::Half2 => format!("__float2half2_rn({value})"),
            Self::Bfloat2 => format!("__float2bfloat162_rn({value})"),
            _ => format!("{}({value})", self.name()),
        }
    }

    pub fn literal(self, value: f64) -> String {
        match self {
            Self::Double => format!("{value:.3}"),
            Self::Float => format!("{value:.3}f"),
            _ => self.convert(&format!("{value:.3}f")),
        }
    }

    pub fn is_positive(self, value: &str) -> String {
        match self.is_pair() {
            true => format!("__low2float({value}) > 0"),
            false => format!("float({value}) > 0"),
        }
    }

    /// A call of a function that `<math.h>` has for `double`.
    pub fn call(self, function: &str, arguments: &[&str]) -> String {
        let list = arguments.join(", ");
        let two = if self.is_pair() { "2" } else { "" };
        match (self, function) {
            (Self::Double, _) => format!("{function}({list})"),
            (Self::Float, _) => format!("{function}f({list})"),
            (Self::NativeHalf, _) => {
                format!(
                    "_Float16({function}f(float({})))",
                    arguments.join("), float(")
                )
            }
            (_, "fabs") => format!("__habs{two}({list})"),
            (_, "fmax") => format!("__hmax{two}({list})"),
            (_, "fma") => format!("__hfma{two}({list})"),
            _ => format!("h{two}{function}({list})"),
        }
    }

    pub fn encode(self, value: f64, into: &mut Vec<u8>) {
        match self {
            Self::Double => into.extend(value.to_le_bytes()),
            Self::Float => into.extend((value as f32).to_le_bytes()),
            Self::Bfloat | Self::Bfloat2 => into.extend(bf16::from_f64(value).to_le_bytes()),
            _ => into.extend(f16::from_f64(value).to_le_bytes()),
        }
    }

    /// Whether one number's exponent has a bit that is clear.
    pub fn is_finite(self, scalar: &[u8]) -> bool {
        let exponent = match self {
            Self::Double => 0x7ff0,
            Self::Float | Self::Bfloat | Self::Bfloat2 => 0x7f80,
            _ => 0x7c00,
        };
        let top = scalar
            .last_chunk()
            .map_or(0, |&top| u16::from_le_bytes(top));
        top & exponent != exponent
    }
}

#[cfg(test)]
mod tests {
    use super::Number::*;

    #[test]
    fn each_type_overflows_where_it_should() {
        let limits = [(Half, 6e4), (Bfloat2, 3e38), (Float, 3e38), (Double, 1e308)];
        for (number, large) in limits {
            let is_finite = |value| {
                let mut bytes = Vec::new();
                number.encode(value, &mut bytes);
                number.is_finite(&bytes)
            };
            assert!(is_finite(-large) && !is_finite(2.0 * large) && !is_finite(f64::NAN));
        }
    }
}

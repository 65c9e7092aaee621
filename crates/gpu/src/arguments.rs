//! Turns a launch's arguments into the bytes that the kernel's parameters take.

use crate::launch::Argument;
use crate::ptx::Parameter;
use crate::{Error, Result};

/// Gives the device address of an element of a buffer.
pub type Locate<'a> = &'a dyn Fn(usize, u64) -> u64;

pub fn encode(
    arguments: &[Argument],
    parameters: &[Parameter],
    locate: Locate,
) -> Result<Vec<Vec<u8>>> {
    let (given, wanted) = (arguments.len(), parameters.len());
    if given != wanted {
        return Err(Error::Launch(format!(
            "the kernel takes {wanted} arguments, the launch gives {given}"
        )));
    }
    (1..)
        .zip(arguments.iter().zip(parameters))
        .map(|(position, (argument, &parameter))| {
            fitted(argument, parameter, locate)
                .map_err(|cause| Error::Launch(format!("argument {position} {cause}")))
        })
        .collect()
}

fn fitted(
    argument: &Argument,
    parameter: Parameter,
    locate: Locate,
) -> std::result::Result<Vec<u8>, String> {
    let bytes = match (argument, parameter.is_float, parameter.bytes) {
        (&Argument::Integer(value), true, _) => {
            return fitted(&Argument::Real(value as f64), parameter, locate);
        }
        (&Argument::Integer(value), false, width @ 1..=8) => integer(value, width)?,
        (&Argument::Real(value), true, 8) => value.to_le_bytes().into(),
        _ => field(argument, locate)?.0,
    };
    let (given, wanted) = (bytes.len(), parameter.bytes);
    if given != wanted {
        return Err(format!(
            "has {given} bytes, but the kernel's parameter has {wanted}"
        ));
    }
    Ok(bytes)
}

/// The bytes of a struct's field, and their alignment.
fn field(argument: &Argument, locate: Locate) -> std::result::Result<(Vec<u8>, usize), String> {
    let scalar: Vec<u8> = match *argument {
        Argument::Integer(value) => integer(value, 4)?,
        Argument::Real(value) => (value as f32).to_le_bytes().into(),
        Argument::Long(value) => value.to_le_bytes().into(),
        Argument::Double(value) => value.to_le_bytes().into(),
        Argument::Pointer { buffer, element } => locate(buffer, element).to_le_bytes().into(),
        Argument::Pack(ref fields) => {
            let (mut packed, mut widest) = (Vec::new(), 1);
            for inner in fields {
                let (bytes, alignment) = field(inner, locate)?;
                packed.resize(packed.len().next_multiple_of(alignment), 0);
                packed.extend(bytes);
                widest = widest.max(alignment);
            }
            packed.resize(packed.len().next_multiple_of(widest), 0);
            return Ok((packed, widest));
        }
    };
    let alignment = scalar.len();
    Ok((scalar, alignment))
}

/// PTX does not say which integers are signed, so both ranges are accepted.
fn integer(value: i64, width: usize) -> std::result::Result<Vec<u8>, String> {
    let span = 1i128 << (8 * width);
    if !(-span / 2..span).contains(&i128::from(value)) {
        return Err(format!("holds {value}, which does not fit {width} bytes"));
    }
    Ok(value.to_le_bytes()[..width].into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Argument::*;

    fn one(argument: Argument, bytes: usize, is_float: bool) -> Result<Vec<u8>> {
        let locate = |buffer, element| 0x10 * buffer as u64 + element;
        encode(&[argument], &[Parameter { bytes, is_float }], &locate).map(|all| all.concat())
    }

    #[test]
    fn numbers_take_the_type_of_the_parameter() {
        assert_eq!(one(Integer(-2), 8, false).unwrap(), (-2i64).to_le_bytes());
        assert_eq!(one(Integer(2), 4, true).unwrap(), 2f32.to_le_bytes());
        assert_eq!(one(Real(0.1), 8, true).unwrap(), 0.1f64.to_le_bytes());
    }

    #[test]
    fn structs_are_padded_as_in_c() {
        let pack = Pack(vec![
            Integer(1),
            Pointer {
                buffer: 2,
                element: 3,
            },
            Integer(4),
        ]);
        assert_eq!(
            one(pack, 24, false).unwrap(),
            [1u64, 0x23, 4].map(u64::to_le_bytes).concat()
        );
    }

    #[test]
    fn a_misfit_is_refused() {
        let message = |result: Result<Vec<u8>>| result.unwrap_err().to_string();
        assert!(message(one(Integer(1 << 32), 4, false)).contains("does not fit 4 bytes"));
        assert!(
            message(one(
                Pointer {
                    buffer: 0,
                    element: 0
                },
                4,
                false
            ))
            .contains("has 8 bytes")
        );
        assert!(encode(&[Integer(1)], &[], &|_, _| 0).is_err());
    }
}

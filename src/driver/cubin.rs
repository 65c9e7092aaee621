//! Reads the registers of each function from a cubin. ptxas prints only those of kernels.

use std::collections::HashMap;

use object::{File, Object, ObjectSection, ObjectSymbol, SymbolIndex};

/// A record of `.nv.info` begins with its format, its attribute and two bytes: in this format, the
/// length of what follows.
const SIZED: u8 = 4;
/// `EIATTR_REGCOUNT`: a symbol's number, and its registers.
const REGISTER_COUNT: u8 = 0x2f;

/// The pairs of a symbol's number and its registers.
fn counts(mut records: &[u8]) -> Vec<(u32, u32)> {
    let mut found = Vec::new();
    while let Some((&[format, attribute, low, high], rest)) = records.split_first_chunk() {
        let length = u16::from_le_bytes([low, high]) * u16::from(format == SIZED);
        let Some((value, rest)) = rest.split_at_checked(length.into()) else {
            break;
        };
        if let (REGISTER_COUNT, (&[symbol, count], [])) = (attribute, value.as_chunks()) {
            found.push((u32::from_le_bytes(symbol), u32::from_le_bytes(count)));
        }
        records = rest;
    }
    found
}

/// By each function's symbol. `None` if the file does not tell.
pub(super) fn registers(cubin: &[u8]) -> Option<HashMap<String, i64>> {
    let file = File::parse(cubin).ok()?;
    let named = |(number, count): (u32, u32)| {
        let symbol = file.symbol_by_index(SymbolIndex(number as usize)).ok()?;
        Some((symbol.name().ok()?.to_owned(), count.into()))
    };
    let records = file.section_by_name(".nv.info")?.data().ok()?;
    counts(records).into_iter().map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_records_and_a_cut_one_are_passed_over() {
        let records: [&[u8]; 4] = [
            &[4, 0x23, 8, 0, 16, 0, 0, 0, 9, 0, 0, 0],
            &[3, 0x1b, 255, 0],
            &[4, 0x2f, 8, 0, 15, 0, 0, 0, 44, 0, 0, 0],
            &[4, 0x2f, 8, 0, 16, 0],
        ];
        assert_eq!(counts(&records.concat()), [(15, 44)]);
    }
}

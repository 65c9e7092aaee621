//! The device's address space: one region of 2^40 bytes for each buffer and variable, addressed
//! from its middle, so that any 32-bit index stays inside. All lie above the host's addresses.

use crate::launch::BUFFERS;

const REGION_BITS: u32 = 40;
const FIRST_BUFFER: u64 = 1 << 8;
/// Regions between buffers are empty, so that a 32-bit index times a pitch reaches no other buffer.
const BUFFER_SPACING: u64 = 1021;
const FIRST_VARIABLE: u64 = 1 << 16;

/// SplitMix64's finaliser.
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

pub fn region(address: u64) -> u64 {
    address >> REGION_BITS
}

fn origin(region: u64) -> u64 {
    (region << REGION_BITS) + (1 << (REGION_BITS - 1))
}

/// The distance from the origin of the address's region.
pub fn offset(address: u64) -> i64 {
    address.wrapping_sub(origin(region(address))) as i64
}

pub fn buffer_address(buffer: u8) -> u64 {
    origin(FIRST_BUFFER + u64::from(buffer) * BUFFER_SPACING)
}

pub fn buffer_at(address: u64) -> Option<u8> {
    let distance = region(address).wrapping_sub(FIRST_BUFFER);
    u8::try_from(distance / BUFFER_SPACING)
        .ok()
        .filter(|&buffer| buffer < BUFFERS && distance.is_multiple_of(BUFFER_SPACING))
}

pub fn variable_address(name: &str) -> u64 {
    let hash = name
        .bytes()
        .fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
    origin(FIRST_VARIABLE + hash % (1 << 22))
}

//! One launch of one kernel, and its text form:
//! `kernel=k grid=2 block=4 args=A+4,B,17,0.5 fill=B:index32:16 set=@table+8:8:A`.

use std::{fmt, str::FromStr};

/// Each thread has one bit in the record of who wrote a byte.
pub const MAX_THREADS: u32 = 64;
pub const BUFFERS: u8 = 26;

#[derive(Clone, Debug, PartialEq)]
pub enum Base {
    /// An allocation, written `A` to `Z`.
    Buffer(u8),
    /// A variable of the module, written `@name`.
    Variable(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Int(i64),
    Float(f64),
    Pointer(Base, i64),
}

/// What a buffer holds before the launch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fill {
    /// Random bits that read as moderate numbers in half, float and double.
    #[default]
    Data,
    /// 32-bit values below the bound.
    Index32(u32),
    /// 64-bit values below the bound.
    Index64(u32),
    /// Ascending 32-bit values, about this far apart.
    Ramp32(u32),
    /// 64-bit values that are plausible as a descriptor's extents and strides.
    Extents,
}

/// A value written to memory before the launch.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub place: Scalar,
    pub bytes: u8,
    pub value: Scalar,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    /// `None` stands for the module's first kernel.
    pub kernel: Option<String>,
    pub grid: u32,
    /// Its width. A block of several rows comes from [`block_of`].
    pub block: u32,
    /// Picks the buffers' contents. When odd, threads run in descending order.
    /// If it ends in 4 or 9, `activemask` sometimes splits a warp.
    pub seed: u64,
    /// One for each scalar, with aggregates and `byval` structs flattened.
    pub arguments: Vec<Scalar>,
    pub fills: Vec<(u8, Fill)>,
    pub presets: Vec<Preset>,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            kernel: None,
            grid: 1,
            block: 1,
            seed: 0,
            arguments: vec![],
            fills: vec![],
            presets: vec![],
        }
    }
}

/// A block's rows after the first are counted in the upper half.
pub(crate) fn block_of(width: u16, height: u16) -> u32 {
    u32::from(width) | u32::from(height.wrapping_sub(1)) << 16
}

impl Launch {
    pub(crate) fn block_shape(&self) -> (u32, u32) {
        (self.block & 0xffff, (self.block >> 16) + 1)
    }

    pub(crate) fn block_size(&self) -> u32 {
        let (width, height) = self.block_shape();
        width * height
    }

    pub fn fill(&self, buffer: u8) -> Fill {
        self.fills
            .iter()
            .find(|entry| entry.0 == buffer)
            .map_or(Fill::Data, |entry| entry.1)
    }

    /// Every value handed to the kernel, as an argument or through memory.
    pub fn values(&self) -> impl Iterator<Item = &Scalar> {
        self.arguments
            .iter()
            .chain(self.presets.iter().map(|preset| &preset.value))
    }
}

pub fn buffer_name(buffer: u8) -> char {
    (b'A' + buffer) as char
}

pub fn parse_buffer(text: &str) -> Result<u8, String> {
    match text.as_bytes() {
        [letter @ b'A'..=b'Z'] => Ok(letter - b'A'),
        _ => Err(format!("`{text}` is not a buffer, A to Z")),
    }
}

pub fn parse_number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("`{text}` is not a valid number here"))
}

impl FromStr for Scalar {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.starts_with(|first: char| first == '@' || first.is_ascii_uppercase()) {
            return text
                .parse()
                .map(Self::Int)
                .or_else(|_| parse_number(text).map(Self::Float));
        }
        let (base, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let base = match base.strip_prefix('@') {
            Some(name) => Base::Variable(name.into()),
            None => Base::Buffer(parse_buffer(base)?),
        };
        Ok(Self::Pointer(
            base,
            if offset.is_empty() {
                0
            } else {
                parse_number(offset)?
            },
        ))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(value) => write!(out, "{value}"),
            Self::Float(value) => write!(out, "{value:?}"),
            Self::Pointer(Base::Buffer(buffer), offset) => {
                write!(out, "{}{offset:+}", buffer_name(*buffer))
            }
            Self::Pointer(Base::Variable(name), offset) => write!(out, "@{name}{offset:+}"),
        }
    }
}

impl FromStr for Launch {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut launch = Self::default();
        for field in text.split_whitespace() {
            let (key, value) = field
                .split_once('=')
                .ok_or(format!("`{field}` lacks a `=`"))?;
            match (key, value.split(':').collect::<Vec<_>>().as_slice()) {
                ("kernel", _) => launch.kernel = Some(value.into()),
                ("grid", _) => launch.grid = parse_number(value)?,
                ("block", _) => {
                    let (width, height) = value.split_once('x').unwrap_or((value, "1"));
                    launch.block = block_of(parse_number(width)?, parse_number(height)?);
                }
                ("seed", _) => launch.seed = parse_number(value)?,
                ("args", _) => {
                    launch.arguments = value
                        .split_terminator(',')
                        .map(str::parse)
                        .collect::<Result<_, _>>()?
                }
                ("fill", [buffer, pattern @ ..]) => {
                    let fill = match pattern {
                        ["data"] => Fill::Data,
                        ["extents"] => Fill::Extents,
                        ["index32", bound] => Fill::Index32(parse_number(bound)?),
                        ["index64", bound] => Fill::Index64(parse_number(bound)?),
                        ["ramp32", gap] => Fill::Ramp32(parse_number(gap)?),
                        _ => return Err(format!("`{field}` names no known fill")),
                    };
                    launch.fills.push((parse_buffer(buffer)?, fill));
                }
                ("set", [place, bytes @ ("1" | "2" | "4" | "8"), value]) => {
                    launch.presets.push(Preset {
                        place: place.parse()?,
                        bytes: parse_number(bytes)?,
                        value: value.parse()?,
                    })
                }
                _ => return Err(format!("`{field}` is not a launch field")),
            }
        }
        if !(1..=MAX_THREADS).contains(&launch.grid.saturating_mul(launch.block_size())) {
            return Err(format!("a launch has 1 to {MAX_THREADS} threads"));
        }
        Ok(launch)
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(kernel) = &self.kernel {
            write!(out, "kernel={kernel} ")?;
        }
        let arguments: Vec<_> = self.arguments.iter().map(Scalar::to_string).collect();
        let block = match self.block_shape() {
            (width, 1) => width.to_string(),
            (width, height) => format!("{width}x{height}"),
        };
        write!(
            out,
            "grid={} block={block} seed={} args={}",
            self.grid,
            self.seed,
            arguments.join(",")
        )?;
        for &(buffer, fill) in &self.fills {
            write!(out, " fill={}:", buffer_name(buffer))?;
            match fill {
                Fill::Data => write!(out, "data"),
                Fill::Extents => write!(out, "extents"),
                Fill::Index32(bound) => write!(out, "index32:{bound}"),
                Fill::Index64(bound) => write!(out, "index64:{bound}"),
                Fill::Ramp32(gap) => write!(out, "ramp32:{gap}"),
            }?;
        }
        self.presets
            .iter()
            .try_for_each(|set| write!(out, " set={}:{}:{}", set.place, set.bytes, set.value))
    }
}

//! Parses `grid, block, [arguments]`.

use super::lexer::{Token, tokenize};
use super::{Argument, Buffer, Contents, Launch};

type Parsed<T> = Result<T, String>;

/// Bounds the recursion, so that no line can overflow the stack.
const MAX_NESTING: usize = 32;
/// Far beyond any card, and low enough that sizes in bytes cannot overflow.
const MAX_ELEMENTS: i64 = 1 << 40;
const INT_MAX: i64 = i32::MAX as i64;
/// From the loosest binding to the tightest, as in C.
const OPERATORS: [&[&str]; 3] = [&["<<", ">>"], &["+", "-"], &["*", "/", "%"]];
const MAKERS: &str = "f16, f32, f64, u8, idx, ramp, ragged, inside, long, double, pack";

/// The launch that `text` describes, with its kernel, label and line still to be filled in.
pub fn parse(text: &str, variable: Option<(&str, i64)>) -> Parsed<Launch> {
    let mut parser = Parser {
        tokens: tokenize(text)?,
        position: 0,
        nesting: 0,
        variable,
        buffers: Vec::new(),
    };
    let grid = parser.dimensions("the grid", [INT_MAX, 65535, 65535])?;
    parser.expect(",")?;
    let block = parser.dimensions("the block", [1024, 1024, 64])?;
    let threads: u32 = block.iter().product();
    if threads > 1024 {
        return Err(format!(
            "the block has {threads} threads; the limit is 1024"
        ));
    }
    parser.expect(",")?;
    parser.expect("[")?;
    let arguments = parser.list("]", Parser::argument)?;
    if parser.peek(0) != Token::End {
        return Err(format!("unexpected {} after the arguments", parser.peek(0)));
    }
    Ok(Launch {
        kernel: String::new(),
        label: String::new(),
        case: variable.map_or_else(String::new, |(name, value)| format!("{name}={value}")),
        line: 0,
        grid,
        block,
        buffers: parser.buffers,
        arguments,
    })
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    nesting: usize,
    variable: Option<(&'a str, i64)>,
    buffers: Vec<Buffer>,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        *self
            .tokens
            .get(self.position + ahead)
            .unwrap_or(&Token::End)
    }

    fn accept(&mut self, symbol: &'static str) -> bool {
        let found = self.peek(0) == Token::Symbol(symbol);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.accept(symbol) {
            return Ok(());
        }
        Err(format!("expected `{symbol}`, found {}", self.peek(0)))
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(format!("nested more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let parsed = inner(self);
        self.nesting -= 1;
        parsed
    }

    fn list<T>(&mut self, close: &'static str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(close) {
            items.push(self.nested(item)?);
            if !self.accept(",") && self.peek(0) != Token::Symbol(close) {
                return Err(format!("expected `,` or `{close}`, found {}", self.peek(0)));
            }
        }
        Ok(items)
    }

    fn dimensions(&mut self, what: &str, limits: [i64; 3]) -> Parsed<[u32; 3]> {
        // `(n+255)/256` and `(32, 8)` open alike.
        let start = self.position;
        let sizes = match self.integer() {
            Ok(size) => vec![size],
            Err(error) => {
                self.position = start;
                if !self.accept("(") {
                    return Err(error);
                }
                self.list(")", Self::integer)?
            }
        };
        if !(1..=3).contains(&sizes.len()) {
            return Err(format!("{what} needs one to three dimensions"));
        }
        let mut dimensions = [1; 3];
        for (axis, size) in sizes.into_iter().enumerate() {
            dimensions[axis] = within(size, 1, limits[axis], what)? as u32;
        }
        Ok(dimensions)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        if let (Token::Word(maker), Token::Symbol("(")) = (self.peek(0), self.peek(1)) {
            self.position += 2;
            return self.made_by(maker);
        }
        let (value, length) = match (self.peek(0), self.peek(1)) {
            (Token::Real(value), _) => (value, 1),
            (Token::Symbol("-"), Token::Real(value)) => (-value, 2),
            _ => return self.integer().map(Argument::Integer),
        };
        self.position += length;
        Ok(Argument::Real(value))
    }

    fn made_by(&mut self, maker: &str) -> Parsed<Argument> {
        use Argument::{Double, Integer, Long, Pack, Real};
        let operands = self.list(")", Self::argument)?;
        match (maker, &operands[..]) {
            ("pack", [_, ..]) => Ok(Pack(operands)),
            ("long", &[Integer(value)]) => Ok(Long(value)),
            ("double", &[Integer(value)]) => Ok(Double(value as f64)),
            ("double", &[Real(value)]) => Ok(Double(value)),
            ("u8", &[Integer(n)]) => self.buffer(Contents::U8, n),
            ("f16", &[Integer(n)]) => self.buffer(Contents::F16, n),
            ("f32", &[Integer(n)]) => self.buffer(Contents::F32, n),
            ("f64", &[Integer(n)]) => self.buffer(Contents::F64, n),
            ("idx", &[Integer(n), Integer(bound)]) => {
                let bound = within(bound, 1, INT_MAX + 1, "the bound of idx")? as u32;
                self.buffer(Contents::Index { bound }, n)
            }
            ("ramp", &[Integer(n), Integer(step)]) => {
                let step = ramp_step(n, step, 0)?;
                self.buffer(Contents::Ramp { step }, n)
            }
            ("ragged", &[Integer(n), Integer(step)]) => {
                let step = ramp_step(n, step, 1)?;
                self.buffer(Contents::Ragged { step }, n)
            }
            ("inside", &[Integer(buffer)]) => self.inside(buffer, 0),
            ("inside", &[Integer(buffer), Integer(element)]) => self.inside(buffer, element),
            _ => Err(match maker {
                "u8" | "f16" | "f32" | "f64" | "long" => format!("{maker} takes one integer"),
                "idx" | "ramp" | "ragged" => format!("{maker} takes two integers"),
                "inside" => "inside takes a buffer's number and, optionally, an element".into(),
                "double" => "double takes one number".into(),
                "pack" => "pack takes at least one field".into(),
                _ => format!("unknown argument `{maker}(...)`; valid are {MAKERS}"),
            }),
        }
    }

    fn buffer(&mut self, contents: Contents, elements: i64) -> Parsed<Argument> {
        let elements = within(elements, 1, MAX_ELEMENTS, "a buffer's length")? as u64;
        let buffer = self.buffers.len();
        self.buffers.push(Buffer { contents, elements });
        Ok(Argument::Pointer { buffer, element: 0 })
    }

    fn inside(&self, number: i64, element: i64) -> Parsed<Argument> {
        let known = self.buffers.len();
        let buffer = usize::try_from(number).ok().filter(|&index| index < known);
        let buffer = buffer.ok_or_else(|| {
            format!("inside({number}) names no buffer: {known} stand to its left, counted from 0")
        })?;
        let length = self.buffers[buffer].elements as i64;
        let element = within(element, 0, length, "the element of inside")? as u64;
        Ok(Argument::Pointer { buffer, element })
    }

    fn integer(&mut self) -> Parsed<i64> {
        self.binary(0)
    }

    fn binary(&mut self, level: usize) -> Parsed<i64> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.nested(Self::operand);
        };
        let mut value = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.accept(operator)) {
            value = apply(value, operator, self.binary(level + 1)?)?;
        }
        Ok(value)
    }

    fn operand(&mut self) -> Parsed<i64> {
        let token = self.peek(0);
        self.position += 1;
        match (token, self.variable) {
            (Token::Integer(value), _) => Ok(value),
            (Token::Word(word), Some((name, value))) if word == name => Ok(value),
            (Token::Symbol("-"), _) => apply(0, "-", self.nested(Self::operand)?),
            (Token::Symbol("("), _) => {
                let value = self.integer()?;
                self.expect(")")?;
                Ok(value)
            }
            _ => Err(format!("expected an integer, found {token}")),
        }
    }
}

fn apply(left: i64, operator: &str, right: i64) -> Parsed<i64> {
    let power = || 2i64.checked_pow(u32::try_from(right).ok()?);
    let value = match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => power().and_then(|power| left.checked_mul(power)),
        _ => power().map(|power| left.div_euclid(power)),
    };
    value.ok_or_else(|| format!("{left} {operator} {right} has no 64-bit value"))
}

/// Checks that the ramp's last value is still an `int`.
fn ramp_step(elements: i64, step: i64, least: i64) -> Parsed<u32> {
    let most = INT_MAX / elements.saturating_sub(1).max(1);
    Ok(within(step, least, most, "the step of this ramp")? as u32)
}

fn within(value: i64, least: i64, most: i64, what: &str) -> Parsed<i64> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    Err(format!(
        "{what} must be from {least} to {most}, not {value}"
    ))
}

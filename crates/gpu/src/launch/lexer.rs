//! Splits one launch into tokens.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Integer(i64),
    Real(f64),
    Word(&'a str),
    Symbol(&'static str),
    End,
}

const SYMBOLS: [&str; 12] = ["<<", ">>", "(", ")", "[", "]", ",", "+", "-", "*", "/", "%"];

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "`{value}`"),
            Self::Real(value) => write!(f, "`{value:?}`"),
            Self::Word(text) | Self::Symbol(text) => write!(f, "`{text}`"),
            Self::End => write!(f, "the end of the line"),
        }
    }
}

pub fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

pub fn tokenize(text: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first.is_ascii_digit() || first == '.' {
            let length = number_length(rest);
            (number(&rest[..length])?, length)
        } else if is_word_character(first) {
            let length = rest.find(|c| !is_word_character(c)).unwrap_or(rest.len());
            (Token::Word(&rest[..length]), length)
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Token::Symbol(symbol), symbol.len())
        } else {
            return Err(format!("unexpected character {first:?}"));
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x");
    let mut previous = ' ';
    text.find(|c| {
        let is_exponent_sign = !is_hex && matches!((previous, c), ('e' | 'E', '+' | '-'));
        previous = c;
        !(is_word_character(c) || c == '.' || is_exponent_sign)
    })
    .unwrap_or(text.len())
}

fn number(text: &str) -> Result<Token<'static>, String> {
    let token = if let Some(digits) = text.strip_prefix("0x") {
        i64::from_str_radix(digits, 16).ok().map(Token::Integer)
    } else if text.contains(['.', 'e', 'E']) {
        let value = text.strip_suffix('f').unwrap_or(text).parse::<f64>();
        value.ok().filter(|v| v.is_finite()).map(Token::Real)
    } else {
        text.parse().ok().map(Token::Integer)
    };
    token.ok_or_else(|| format!("`{text}` is not a number that fits 64 bits"))
}

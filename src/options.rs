//! The options of the passes: `ptx-load-opt<a;b>`, `-ptx-load-opt=a;b` or `PTX_LOAD_OPT`.

use std::path::PathBuf;

/// The variable that holds default options.
pub const VARIABLE: &str = "PTX_LOAD_OPT";

const VALID: &str = "guards=profitable|always|never, assume-noalias, assume-align=N, \
                     hints=auto|off, facts=FILE, plan=FILE";

/// The largest alignment that LLVM can state.
const MAX_ALIGNMENT: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Guards {
    /// Guard where the cost model expects a gain.
    #[default]
    Profitable,
    /// Guard even where `.nc` is the only gain.
    Always,
    /// Change only what is proved.
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hints {
    #[default]
    Auto,
    Off,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub guards: Guards,
    /// The user asserts that different pointer arguments of a kernel never overlap.
    pub assume_noalias: bool,
    /// The user asserts this alignment, in bytes, of every pointer argument of a kernel.
    pub assume_align: Option<u64>,
    pub hints: Hints,
    pub facts: Option<PathBuf>,
    pub plan: Option<PathBuf>,
}

/// Splits `a;b=c` into names and values.
pub fn items(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    text.split(';')
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(|item| match item.split_once('=') {
            Some((name, value)) => (name.trim(), Some(value.trim())),
            None => (item, None),
        })
}

impl Options {
    /// Applies the options in `text` on top of these.
    pub fn apply(&mut self, text: &str) -> Result<(), String> {
        for (name, value) in items(text) {
            let expected = |what: &str| match value {
                Some(value) => {
                    format!("invalid value '{value}' for option '{name}': expected {what}")
                }
                None => format!("option '{name}' needs a value: {what}"),
            };
            let file = || {
                value
                    .filter(|path| !path.is_empty())
                    .map(PathBuf::from)
                    .ok_or_else(|| expected("a file"))
            };
            match (name, value) {
                ("guards", Some("profitable")) => self.guards = Guards::Profitable,
                ("guards", Some("always")) => self.guards = Guards::Always,
                ("guards", Some("never")) => self.guards = Guards::Never,
                ("guards", _) => return Err(expected("profitable, always or never")),
                ("hints", Some("auto")) => self.hints = Hints::Auto,
                ("hints", Some("off")) => self.hints = Hints::Off,
                ("hints", _) => return Err(expected("auto or off")),
                ("assume-noalias", None) => self.assume_noalias = true,
                ("assume-noalias", Some(_)) => return Err(expected("no value")),
                ("assume-align", _) => {
                    let bytes = value.and_then(|text| text.parse::<u64>().ok());
                    let bytes =
                        bytes.filter(|bytes| bytes.is_power_of_two() && *bytes <= MAX_ALIGNMENT);
                    self.assume_align =
                        Some(bytes.ok_or_else(|| expected("a power of two, in bytes"))?);
                }
                ("facts", _) => self.facts = Some(file()?),
                ("plan", _) => self.plan = Some(file()?),
                _ => {
                    return Err(format!(
                        "unknown option '{name}'; the valid ones are {VALID}"
                    ));
                }
            }
        }
        Ok(())
    }

    /// The defaults, with the options in `PTX_LOAD_OPT` applied.
    pub fn from_environment() -> Result<Options, String> {
        let mut options = Options::default();
        if let Some(text) = std::env::var_os(VARIABLE) {
            let text = text
                .into_string()
                .map_err(|_| format!("{VARIABLE} is not valid UTF-8"))?;
            options
                .apply(&text)
                .map_err(|error| format!("in {VARIABLE}: {error}"))?;
        }
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Options, String> {
        let mut options = Options::default();
        options.apply(text).map(|()| options)
    }

    #[test]
    fn reads_every_option() {
        let options =
            parse(" guards=always;assume-noalias; assume-align=16;hints=off;facts=a=b;plan=p q;");
        let expected = Options {
            guards: Guards::Always,
            assume_noalias: true,
            assume_align: Some(16),
            hints: Hints::Off,
            facts: Some("a=b".into()),
            plan: Some("p q".into()),
        };
        assert_eq!(options, Ok(expected));
    }

    #[test]
    fn the_last_value_wins() {
        assert_eq!(
            parse("guards=always;guards=never").unwrap().guards,
            Guards::Never
        );
    }

    #[test]
    fn an_unknown_option_is_named_beside_the_valid_ones() {
        let error = parse("gaurds=always").unwrap_err();
        assert!(
            error.contains("'gaurds'") && error.contains("assume-align=N"),
            "{error}"
        );
    }

    #[test]
    fn bad_values_are_refused() {
        for text in [
            "guards",
            "guards=",
            "hints=on",
            "assume-align=12",
            "assume-align=0",
            "plan=",
            "assume-noalias=0",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}

//! The options of the passes: `ptx-load-opt<a;b>`, `-ptx-load-opt=a;b` or `PTX_LOAD_OPT`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The variable that holds default options.
pub const VARIABLE: &str = "PTX_LOAD_OPT";

const VALID: &str = "guards=profitable|always|never, assume-noalias, assume-align=N, \
                     hints=auto|off, read-ahead, facts=FILE, plan=FILE, ptxas=PROGRAM|off, max-registers=N, \
                     save=DIR|off, ptxas-flag=WORD, llvm-flag=WORD";

/// The largest alignment that LLVM can state.
const MAX_ALIGNMENT: u64 = 1 << 32;

/// What `-maxrregcount` can be.
const REGISTER_COUNTS: std::ops::RangeInclusive<u32> = 16..=255;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Guards {
    /// Guard where the cost model expects a gain.
    #[default]
    Profitable,
    /// Guard even where `.nc` is the only gain.
    Always,
    /// Change only what is proved.
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Hints {
    #[default]
    Auto,
    Off,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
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

/// What to ask for registers and spills.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub enum Ptxas {
    #[default]
    Unstated,
    Off,
    Program(PathBuf),
}

/// All options: those of the optimizer, and those that describe the rest of the build.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Settings {
    pub options: Options,
    /// A loop that ends on loaded data may read the rest of an aligned vector that it has begun.
    pub reads_ahead: bool,
    pub ptxas: Ptxas,
    /// The build's `-maxrregcount`.
    pub max_registers: Option<u32>,
    /// Where to keep each module for `measure` and `tune`.
    pub save: Option<PathBuf>,
    /// What the build gives ptxas, besides `-arch`, the compiler's own `-O` and `-maxrregcount`.
    pub ptxas_flags: Vec<String>,
    /// What the build gives LLVM, as after `-mllvm`.
    pub llvm_flags: Vec<String>,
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

fn expected(name: &str, value: Option<&str>, what: &str) -> String {
    match value {
        Some(value) => format!("invalid value '{value}' for option '{name}': expected {what}"),
        None => format!("option '{name}' needs a value: {what}"),
    }
}

fn text<T: From<String>>(name: &str, value: Option<&str>, what: &str) -> Result<T, String> {
    let text = value.filter(|text| !text.is_empty());
    text.map(|text| text.to_owned().into())
        .ok_or_else(|| expected(name, value, what))
}

impl From<Options> for Settings {
    fn from(options: Options) -> Settings {
        Settings {
            options,
            ..Settings::default()
        }
    }
}

impl Settings {
    /// Applies the options in `text` on top of these.
    pub fn apply(&mut self, text: &str) -> Result<(), String> {
        items(text).try_for_each(|(name, value)| self.set(name, value))
    }

    fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), String> {
        let expected = |what: &str| expected(name, value, what);
        let options = &mut self.options;
        match (name, value) {
            ("guards", Some("profitable")) => options.guards = Guards::Profitable,
            ("guards", Some("always")) => options.guards = Guards::Always,
            ("guards", Some("never")) => options.guards = Guards::Never,
            ("guards", _) => return Err(expected("profitable, always or never")),
            ("hints", Some("auto")) => options.hints = Hints::Auto,
            ("hints", Some("off")) => options.hints = Hints::Off,
            ("hints", _) => return Err(expected("auto or off")),
            ("assume-noalias", None) => options.assume_noalias = true,
            ("read-ahead", None) => self.reads_ahead = true,
            ("assume-noalias" | "read-ahead", Some(_)) => return Err(expected("no value")),
            ("assume-align", _) => {
                let bytes = value.and_then(|text| text.parse::<u64>().ok());
                let bytes =
                    bytes.filter(|bytes| bytes.is_power_of_two() && *bytes <= MAX_ALIGNMENT);
                options.assume_align =
                    Some(bytes.ok_or_else(|| expected("a power of two, in bytes"))?);
            }
            ("facts", _) => options.facts = Some(text(name, value, "a file")?),
            ("plan", _) => options.plan = Some(text(name, value, "a file")?),
            ("ptxas", Some("off")) => self.ptxas = Ptxas::Off,
            ("ptxas", _) => self.ptxas = Ptxas::Program(text(name, value, "a program, or off")?),
            ("max-registers", _) => {
                let count = value.and_then(|text| text.parse::<u32>().ok());
                let count = count.filter(|count| REGISTER_COUNTS.contains(count));
                self.max_registers =
                    Some(count.ok_or_else(|| expected("a number from 16 to 255"))?);
            }
            ("save", Some("off")) => self.save = None,
            ("save", _) => self.save = Some(text(name, value, "a folder, or off")?),
            ("ptxas-flag", _) => self.ptxas_flags.push(text(name, value, "one word")?),
            ("llvm-flag", _) => self.llvm_flags.push(text(name, value, "one word")?),
            _ => {
                return Err(format!(
                    "unknown option '{name}'; the valid ones are {VALID}"
                ));
            }
        }
        Ok(())
    }

    /// The defaults, with the options in `PTX_LOAD_OPT` applied.
    pub fn from_environment() -> Result<Settings, String> {
        let mut settings = Settings::default();
        if let Some(text) = std::env::var_os(VARIABLE) {
            let text = text
                .into_string()
                .map_err(|_| format!("{VARIABLE} is not valid UTF-8"))?;
            settings
                .apply(&text)
                .map_err(|error| format!("in {VARIABLE}: {error}"))?;
        }
        Ok(settings)
    }

    fn into_options(self) -> Result<Options, String> {
        match self == Settings::from(self.options.clone()) {
            true => Ok(self.options),
            false => {
                Err("the options that describe the build, such as 'ptxas', need `Settings`".into())
            }
        }
    }
}

impl Options {
    /// Applies the options in `text` on top of these.
    pub fn apply(&mut self, text: &str) -> Result<(), String> {
        let mut settings = Settings::from(self.clone());
        settings.apply(text)?;
        *self = settings.into_options()?;
        Ok(())
    }

    /// The defaults, with the options in `PTX_LOAD_OPT` applied.
    pub fn from_environment() -> Result<Options, String> {
        Settings::from_environment()?.into_options()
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
    fn reads_the_options_of_the_build() {
        let mut settings = Settings::default();
        settings.apply("ptxas=/a b/ptxas;max-registers=32").unwrap();
        assert_eq!(settings.ptxas, Ptxas::Program("/a b/ptxas".into()));
        assert_eq!(settings.max_registers, Some(32));
        settings.apply("ptxas=off").unwrap();
        assert_eq!(settings.ptxas, Ptxas::Off);
        for text in [
            "ptxas",
            "ptxas=",
            "max-registers=15",
            "max-registers=256",
            "max-registers",
        ] {
            assert!(settings.apply(text).is_err(), "{text}");
        }
    }

    #[test]
    fn flags_add_up_and_saving_can_be_turned_off() {
        let mut settings = Settings::default();
        let text = "save=a b;ptxas-flag=-c;llvm-flag=-x=1;ptxas-flag=--fmad=false";
        settings.apply(text).unwrap();
        assert_eq!(settings.save, Some("a b".into()));
        assert_eq!(settings.ptxas_flags, ["-c", "--fmad=false"]);
        assert_eq!(settings.llvm_flags, ["-x=1"]);
        settings.apply("save=off").unwrap();
        assert_eq!(settings.save, None);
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

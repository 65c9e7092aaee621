use std::fs;

use super::*;

fn parse_in(folder: &Path, words: &[&str]) -> Result<CommandLine> {
    let words: Vec<String> = words.iter().map(|&word| word.into()).collect();
    let line = CommandLine::parse(&words, folder)?;
    line.check().map(|()| line)
}

fn parse(text: &str) -> Result<CommandLine> {
    parse_in(Path::new(""), &Vec::from_iter(text.split(' ')))
}

fn values(words: &[&str], key: Key) -> Vec<String> {
    let line = parse_in(Path::new(""), words).unwrap();
    line.all(key).map(str::to_owned).collect()
}

#[test]
fn a_value_follows_in_any_spelling() {
    for text in [
        "-Ia",
        "-I a",
        "-I=a",
        "--include-path a",
        "--include-path=a",
    ] {
        let line = parse(text).unwrap();
        assert_eq!(line.preprocessor_flags(), ["-Ia"], "{text}");
        assert!(line.inputs.is_empty(), "{text}");
    }
}

#[test]
fn a_whole_name_wins_over_a_letter_with_its_value() {
    let line = parse("-lineinfo -lib -lm -Ofc min -O2 -t4").unwrap();
    assert!(line.has(Key::LineInfo));
    assert_eq!(line.phase(), Phase::Library);
    assert_eq!(Vec::from_iter(line.all(Key::Library)), ["m"]);
    assert_eq!(line.host_flags(), ["-O2"]);
    assert_eq!(line.number(Key::Threads), Some(4));
}

#[test]
fn no_two_flags_share_a_name() {
    let all = || NVCC.iter().chain(OURS);
    for Flag(long, short, ..) in all() {
        let is_namesake =
            |other: &&Flag| other.0 == *long || (other.1 == *short && !short.is_empty());
        assert_eq!(all().filter(is_namesake).count(), 1, "{long}");
    }
}

#[test]
fn lists_split_as_under_nvcc() {
    let words = ["-DA=1,B", r#"-DS="a,b c""#, r"-DT=a\,b", r#"-DW=\"q\""#];
    let expected = ["A=1", "B", r#"S="a,b c""#, "T=a,b", r#"W="q""#];
    assert_eq!(values(&words, Key::Define), expected);
    assert_eq!(values(&[r#"-I"a b",c d"#], Key::Include), ["a b", "c d"]);
    let words = ["-Xcompiler", "-Wall -g,-O1", r#"-Xcompiler="-Wl,-x",$HOME"#];
    let expected = ["-Wall", "-g", "-O1", "-Wl,-x", "$HOME"];
    assert_eq!(values(&words, Key::HostFlags), expected);
}

#[test]
fn unknown_flags_are_forwarded_only_on_request() {
    let line = parse("-march=native a.cu -forward-unknown-to-host-compiler -fPIC").unwrap();
    assert_eq!(line.host_flags(), ["-march=native", "-fPIC"]);
    assert_eq!(line.inputs, ["a.cu"]);
    assert!(parse("-march=native").is_err());
}

#[test]
fn options_files_nest_and_may_come_from_windows() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("outer", "\u{feff}-I\"a b\" -optf inner\r\nx.cu\r\n");
    write("inner", r#"-Ia\ c -DA=\\\"x\\\" -DB=\"y\""#);
    let line = parse_in(folder.path(), &["--options-file=outer"]).unwrap();
    assert_eq!(
        line.preprocessor_flags(),
        ["-Ia b", "-Ia c", "-DA=\"x\"", "-DB=y"]
    );
    assert_eq!(line.inputs, ["x.cu"]);
    write("inner", "-optf outer");
    let error = parse_in(folder.path(), &["-optf", "outer"]).unwrap_err();
    assert!(error.to_string().contains("names itself"), "{error}");
}

#[test]
fn the_earlier_phase_and_the_later_value_win() {
    assert_eq!(parse("-c -MM").unwrap().phase(), Phase::Dependencies);
    assert!(parse("-rdc=false -dc").unwrap().is_relocatable());
    assert!(!parse("-rdc true -dw").unwrap().is_relocatable());
}

#[test]
fn mistakes_name_their_flag() {
    for (text, flag) in [
        ("a.cu -o", "-o"),
        ("-rdc=yes", "-rdc=yes"),
        ("-Ofast", "-Ofast"),
        ("-c=1", "-c=1"),
        ("-ptx -cubin", "-cubin"),
        ("-c -dlink", "-dlink"),
        ("-Xcompiler 'a", "-Xcompiler"),
        (
            "--device-stack-protector true",
            "--device-stack-protector true",
        ),
        ("-é", "-é"),
        ("-", "-"),
    ] {
        let error = format!("{:#}", parse(text).unwrap_err());
        assert!(error.contains(flag), "{text}: {error}");
    }
    assert!(parse("--device-stack-protector false").is_ok());
}

#[test]
fn nvcc_gets_its_own_flags_as_they_were_written() {
    let line = parse("--plan p -D A,B --no-fallback a.cu -arch=sm_90").unwrap();
    assert_eq!(
        Vec::from_iter(line.for_nvcc(|_| true)),
        ["-D", "A,B", "-arch=sm_90"]
    );
}

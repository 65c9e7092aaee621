use super::*;

fn one(body: &str) -> Result<Launch, ParseError> {
    parse_file(&format!("version 1\nk: {body}")).map(|mut launches| launches.remove(0))
}

fn pointer(buffer: usize, element: u64) -> Argument {
    Argument::Pointer { buffer, element }
}

#[test]
fn reads_every_kind_of_argument() {
    let launch = one(
        "(2, 3), (7+1)*4, [f16(1<<4), pack(idx(3, 9), long(-2)), inside(0, 5), -1.5e-1f, 1+2*3<<1]",
    )
    .unwrap();
    assert_eq!((launch.grid, launch.block), ([2, 3, 1], [32, 1, 1]));
    assert_eq!(
        launch.buffers.iter().map(|b| b.bytes()).collect::<Vec<_>>(),
        [32, 12]
    );
    assert_eq!(launch.buffers[1].contents, Contents::Index { bound: 9 });
    let pack = Argument::Pack(vec![pointer(1, 0), Argument::Long(-2)]);
    assert_eq!(
        launch.arguments,
        [
            pointer(0, 0),
            pack,
            pointer(0, 5),
            Argument::Real(-0.15),
            Argument::Integer(14)
        ]
    );
}

#[test]
fn a_source_line_belongs_to_the_next_declaration() {
    let source = "//@ 1, 1, []\n//@ short k=1|3: k, 1, [] // why\n/* f(x) */ // g(y)\n\
                  __global__ void __launch_bounds__(max(1, 2))\nscale (int n) {}\n";
    let launches = parse_source(source).unwrap();
    let seen: Vec<_> = launches
        .iter()
        .map(|l| (&*l.kernel, &*l.label, &*l.case, l.line, l.grid[0]))
        .collect();
    assert_eq!(
        seen,
        [
            ("scale", "", "", 1, 1),
            ("scale", "short", "k=1", 2, 1),
            ("scale", "short", "k=3", 2, 3)
        ]
    );
    assert_eq!(
        parse_source("\n//@ 1, 1, []\nint x;\nvoid f();")
            .unwrap_err()
            .line,
        2
    );
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let file = "version 1\n# é\nns::f in-place: 1, 1, [f32(4), inside(0)]\n";
    assert_eq!(parse_file(&saved(file)).unwrap(), parse_file(file).unwrap());
    assert_eq!(parse_file(file).unwrap()[0].kernel, "ns::f");
    let source = "//@ 1, 1, [2]\nvoid f(int);\n";
    assert_eq!(
        parse_source(&saved(source)).unwrap(),
        parse_source(source).unwrap()
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let deep = |opening: &str| format!("1, 1, [{}1]", opening.repeat(100_000));
    for (body, cause) in [
        ("0, 1, []", "the grid must be from 1"),
        ("1, (64, 32), []", "2048 threads"),
        ("(1, 1, 1, 1), 1, []", "one to three"),
        ("1, 1, [f33(4)]", "unknown argument `f33"),
        ("1, 1, [f32(0)]", "length must be from 1"),
        ("1, 1, [f32(1.5)]", "f32 takes one integer"),
        ("1, 1, [1<<63]", "no 64-bit value"),
        ("1, 1, [1/0]", "no 64-bit value"),
        ("1, 1, [ramp(1<<20, 1<<20)]", "step"),
        ("1, 1, [inside(0)]", "names no buffer"),
        ("1, 1, [u8(4), inside(0, 5)]", "from 0 to 4"),
        ("1, 1, [n]", "found `n`"),
        ("1, 1, [1", "the end of the line"),
        ("1, 1, [] 2", "after the arguments"),
        (&deep("pack("), "nested"),
        (&deep("("), "nested"),
        (&deep("-"), "nested"),
    ] {
        let error = one(body).unwrap_err();
        assert_eq!(error.line, 2);
        assert!(error.message.contains(cause), "{error}");
    }
    assert!(parse_file("").unwrap_err().message.contains("version 1"));
    assert!(
        parse_file("version 2")
            .unwrap_err()
            .message
            .contains("unknown")
    );
}

#[test]
fn mutated_text_is_accepted_or_refused_at_one_of_its_lines() {
    let pieces: Vec<&str> = "( ) [ ] , : = | - << >> / % * k é \n \r # // /* //@ 0 0x 1e . 9223372036854775807 pack( ramp( inside("
        .split(' ')
        .collect();
    let launch = "a k=1|2: (k, 2), 32, [pack(f32(k<<4), 1.5), ragged(9, 4), inside(1, 2), -k%3]";
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let mut accepted = 0;
    for round in 0..20_000 {
        let (parse, text): (fn(&str) -> _, _) = match round % 2 {
            0 => (parse_file, format!("version 1\nf {launch}")),
            _ => (parse_source, format!("//@ {launch}\nvoid f();")),
        };
        let mut parts: Vec<String> = text.chars().map(String::from).collect();
        for _ in 0..=below(4) {
            let at = below(parts.len());
            parts[at] = pieces[below(pieces.len())].repeat(below(3));
        }
        let text = parts.concat();
        match parse(&text) {
            Ok(_) => accepted += 1,
            Err(error) => assert!((1..=text.lines().count()).contains(&error.line), "{text}"),
        }
    }
    assert!((100..19_000).contains(&accepted), "{accepted}");
}

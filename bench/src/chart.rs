//! Draws a group's speed-ups as horizontal bars.

use crate::folder::{BY_HAND, NVCC, PLUGIN};
use crate::summary::Group;

/// Variant, caption and colour; the colours stay apart for colour-blind readers.
const SERIES: [(&str, &str, &str); 3] = [
    (PLUGIN, "ptx-load-opt", "#0072b2"),
    (BY_HAND, "source rewritten", "#e69f00"),
    (NVCC[1].0, "nvcc --restrict (unchecked)", "#999999"),
];
const WIDTH: f64 = 760.0;
const LEFT: f64 = 150.0;
const RIGHT: f64 = 50.0;
const TOP: f64 = 66.0;
const BAR: f64 = 9.0;
const GAP: f64 = 7.0;

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{content}</text>\n")
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{colour}\"/>\n"
    )
}

pub fn svg(group: &Group, card: &str) -> String {
    let present = group.variants();
    let series: Vec<_> = SERIES
        .into_iter()
        .filter(|(name, ..)| present.contains(name))
        .collect();
    let bars = |value: &dyn Fn(&str) -> Option<f64>| {
        series
            .iter()
            .map(|(name, ..)| value(name))
            .collect::<Vec<_>>()
    };
    let mut lines = vec![("geometric mean".to_owned(), bars(&|name| group.mean(name)))];
    lines.extend(
        group
            .rows
            .iter()
            .map(|row| (row.title(), bars(&|name| row.speed_up(name)))),
    );

    let largest = lines
        .iter()
        .flat_map(|(_, values)| values)
        .flatten()
        .fold(1.0, |a: f64, &b| a.max(b))
        .ceil();
    let scale = (WIDTH - LEFT - RIGHT) / largest;
    let pitch = BAR * series.len().max(1) as f64 + GAP;
    let bottom = TOP + pitch * lines.len() as f64;
    let height = bottom + 26.0;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#222222\">\n"
    );
    svg += &rectangle(0.0, 0.0, WIDTH, height, "#ffffff");
    let title = format!("Speed-up over clang -O3: {}.cu on {card}", group.suite);
    svg += &text(LEFT, 24.0, "font-size=\"15\" font-weight=\"bold\"", &title);
    for (slot, (_, caption, colour)) in series.iter().enumerate() {
        let x = LEFT + 130.0 * slot as f64;
        svg += &rectangle(x, 38.0, 10.0, 10.0, colour);
        svg += &text(x + 15.0, 47.0, "", caption);
    }
    for tick in (1..=largest as usize).step_by((largest as usize).div_ceil(12)) {
        let x = LEFT + scale * tick as f64;
        svg += &rectangle(
            x,
            TOP - GAP,
            1.0,
            bottom - TOP + GAP,
            if tick == 1 { "#222222" } else { "#e4e4e4" },
        );
        svg += &text(
            x,
            bottom + 15.0,
            "text-anchor=\"middle\"",
            &format!("{tick}×"),
        );
    }
    for (index, (name, values)) in lines.iter().enumerate() {
        let top = TOP + pitch * index as f64;
        let weight = if index == 0 { "bold" } else { "normal" };
        svg += &text(
            LEFT - 8.0,
            top + pitch / 2.0,
            &format!("text-anchor=\"end\" font-weight=\"{weight}\""),
            name,
        );
        for (slot, (value, (.., colour))) in values.iter().zip(&series).enumerate() {
            let (y, Some(value)) = (top + BAR * slot as f64, value) else {
                continue;
            };
            svg += &rectangle(LEFT, y, scale * value, BAR - 1.0, colour);
            svg += &text(
                LEFT + scale * value + 4.0,
                y + BAR - 1.5,
                "font-size=\"9\"",
                &format!("{value:.2}"),
            );
        }
    }
    svg + "</svg>\n"
}

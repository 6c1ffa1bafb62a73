//! Pictures of routes, as SVG.

use std::path::Path;

use tourloom::{HeatEdge, Place, Problem, Solution};

use crate::input::{Input, Positions};
use crate::{markup, report};

/// The longer side of a panel's map, in pixels.
const SIDE: f64 = 760.0;
/// The room around a map, for names.
const MARGIN: f64 = 70.0;
/// The room above the maps, for titles.
const HEADER: f64 = 40.0;
const FONT_SIZE: f64 = 11.0;
/// The mean width of a letter, to keep names apart.
const LETTER_WIDTH: f64 = 0.6 * FONT_SIZE;
/// With more points than this, only the ends of the route are named: the rest would hide it.
const MOST_NAMED: usize = 250;
/// With more points than this, they get no dots.
const MOST_DOTTED: usize = 5000;
/// About how many arrows show the direction.
const ARROWS: usize = 40;
/// A leg with fewer pixels has no room for an arrow.
const SHORTEST_ARROWED: f64 = 16.0;
/// The pixels between the spots that stand for a leg while names are placed. Fewer spots are quicker to avoid.
const TRACE_STEP: f64 = 6.0;
/// A name that is nearer another point than its own is as bad as one that covers this many pixels.
const MISLEADING: f64 = 500.0;
/// Edges that the model finds less likely than this would not show, and are left out.
const FAINTEST_HEAT: f32 = 0.01;

const ROUTE_COLOUR: &str = "#1f5fa8";
const START_COLOUR: &str = "#1a9850";
const END_COLOUR: &str = "#d73027";

/// A route on a plane.
#[derive(Default)]
struct Drawing {
    points: Vec<[f64; 2]>,
    /// One for each point, or none at all.
    names: Vec<String>,
    /// The points in the order of the route.
    path: Vec<usize>,
    point_of_stop: Vec<usize>,
}

impl Drawing {
    fn new(input: &Input, order: &[u32]) -> Option<Self> {
        let Some(flight) = input.flight() else {
            let points = match &input.positions {
                Positions::Display(points) => points.clone(),
                _ => input.problem.plane_points()?,
            };
            let path = order.iter().map(|&stop| stop as usize).collect();
            return Some(Self { points, names: input.names.clone(), path, point_of_stop: (0..order.len()).collect() });
        };
        let stops = flight.stops(order);
        let places: Vec<Place> = stops.iter().map(|(_, stop)| stop.place).collect();
        let mut point_of_stop = vec![0; order.len()];
        stops.iter().enumerate().rev().for_each(|(point, &(block, _))| point_of_stop[block] = point);
        let points = Problem::from_places(&places).ok()?.plane_points()?;
        let names = stops.into_iter().map(|(_, stop)| stop.name).collect();
        Some(Self { points, names, path: (0..places.len()).collect(), point_of_stop })
    }

    /// The name of `point`, or its number where points have no names.
    fn label(&self, point: usize) -> String {
        self.names.get(point).cloned().unwrap_or_else(|| (point + 1).to_string())
    }
}

/// Whether the stops have coordinates.
pub fn is_possible(input: &Input) -> bool {
    Drawing::new(input, &input.given_order()).is_some()
}

/// The route of `solution`, and beside it the heat map if there is one. A plot must [be possible](is_possible).
pub fn svg(file: &Path, input: &Input, solution: &Solution, heat: Option<&[HeatEdge]>) -> String {
    let mut drawing = Drawing::new(input, &solution.order).unwrap_or_default();
    let [width, height] = fit(&mut drawing.points);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let title = format!("{name}: {}, {}", report::shape(input), input.unit.show(solution.length));
    let mut panels = vec![(title, route(&drawing, input.problem.is_open(), width))];
    if let Some(edges) = heat {
        panels.push(("The GCN's heat map: darker edges are more likely".to_owned(), heat_map(&drawing, edges)));
    }
    let total = width * panels.len() as f64;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{total:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {total:.0} {height:.0}\" font-family=\"sans-serif\" font-size=\"{FONT_SIZE}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    for (index, (title, content)) in panels.iter().enumerate() {
        svg += &format!(
            "<g transform=\"translate({:.0})\">\n<text x=\"20\" y=\"30\" font-size=\"16\">{}</text>\n{content}</g>\n",
            width * index as f64,
            markup::xml(title)
        );
    }
    svg + "</svg>\n"
}

/// Turns `points` into pixels with north up and shapes kept, and returns the size of their panel.
fn fit(points: &mut [[f64; 2]]) -> [f64; 2] {
    let bound =
        |pick: fn(f64, f64) -> f64| [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(f64::NAN, pick));
    let ([left, bottom], [right, top]) = (bound(f64::min), bound(f64::max));
    let extent = (right - left).max(top - bottom).max(f64::MIN_POSITIVE);
    let pixels = |length: f64| length / extent * SIDE;
    for point in points {
        *point = [
            MARGIN + (SIDE - pixels(right - left)) / 2.0 + pixels(point[0] - left),
            HEADER + MARGIN + pixels(top - point[1]),
        ];
    }
    [SIDE + 2.0 * MARGIN, HEADER + pixels(top - bottom) + 2.0 * MARGIN]
}

fn route(drawing: &Drawing, open: bool, width: f64) -> String {
    let mut path: Vec<[f64; 2]> = drawing.path.iter().map(|&point| drawing.points[point]).collect();
    let (first, last) = (path[0], path[path.len() - 1]);
    path.extend((!open).then_some(first));
    let corners: String = path.iter().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
    let mut svg = format!(
        "<polyline points=\"{corners}\" fill=\"none\" stroke=\"{ROUTE_COLOUR}\" stroke-width=\"{:.2}\" \
         stroke-linejoin=\"round\"/>\n",
        pen(drawing)
    );
    svg += &(arrows(&path) + &dots(drawing));
    if open {
        let [x, y] = last.map(|middle| middle - 6.0);
        svg += &format!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"12\" height=\"12\" fill=\"{END_COLOUR}\"/>\n");
    }
    svg += &format!("<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"6\" fill=\"{START_COLOUR}\"/>\n", first[0], first[1]);
    svg + &labels(drawing, &path, open, width)
}

/// The width of a line, which thins as the points crowd.
fn pen(drawing: &Drawing) -> f64 {
    (40.0 / (drawing.points.len() as f64).sqrt()).clamp(0.3, 1.8)
}

fn arrows(path: &[[f64; 2]]) -> String {
    let roomy: Vec<_> =
        path.array_windows().filter(|[a, b]| (b[0] - a[0]).hypot(b[1] - a[1]) >= SHORTEST_ARROWED).collect();
    let arrow = |[a, b]: &[[f64; 2]; 2]| {
        let (x, y, angle) = (a[0].midpoint(b[0]), a[1].midpoint(b[1]), (b[1] - a[1]).atan2(b[0] - a[0]).to_degrees());
        format!("<path d=\"M5 0L-4 4V-4Z\" transform=\"translate({x:.1} {y:.1}) rotate({angle:.0})\"/>\n")
    };
    let arrows: String = roomy.iter().copied().step_by(roomy.len() / ARROWS + 1).map(arrow).collect();
    format!("<g fill=\"{ROUTE_COLOUR}\">\n{arrows}</g>\n")
}

fn dots(drawing: &Drawing) -> String {
    let radius = 1.6 * pen(drawing);
    let dotted = if drawing.points.len() <= MOST_DOTTED { &drawing.points[..] } else { &[] };
    dotted.iter().map(|[x, y]| format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"/>\n")).collect()
}

/// Puts each name at the corner of its point where it covers the least of `path` and of other names.
fn labels(drawing: &Drawing, path: &[[f64; 2]], open: bool, width: f64) -> String {
    let crowded = drawing.points.len() > MOST_NAMED;
    let trace = |&[a, b]: &[[f64; 2]; 2]| {
        let steps = ((b[0] - a[0]).hypot(b[1] - a[1]) / TRACE_STEP) as u32 + 1;
        (0..=steps).map(move |step| {
            let [x, y] = [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * f64::from(step) / f64::from(steps));
            [x - 2.0, y - 2.0, x + 2.0, y + 2.0]
        })
    };
    // A name too near another point would seem to be that point's.
    let around = |&[x, y]: &[f64; 2]| [x - 9.0, y - 9.0, x + 9.0, y + 9.0];
    let obstacles = path.array_windows().flat_map(trace).chain(path.iter().map(around));
    let mut taken: Vec<[f64; 4]> = if crowded { Vec::new() } else { obstacles.collect() };
    taken.extend([[-width, 0.0, 0.0, f64::MAX], [width, 0.0, 2.0 * width, f64::MAX]]);
    let mut svg = String::new();
    for (step, &point) in drawing.path.iter().enumerate() {
        let (text, style) = match drawing.label(point) {
            name if step == 0 => (format!("{name} (start)"), format!(" font-weight=\"bold\" fill=\"{START_COLOUR}\"")),
            name if open && step + 1 == drawing.path.len() => {
                (format!("{name} (end)"), format!(" font-weight=\"bold\" fill=\"{END_COLOUR}\""))
            }
            name if !crowded && !name.is_empty() => (name, String::new()),
            _ => continue,
        };
        let ([x, y], length) = (drawing.points[point], text.chars().count() as f64 * LETTER_WIDTH);
        let sides = [(x + 7.0, x + 7.0, "start"), (x - 7.0 - length, x - 7.0, "end")];
        let spots = [y - 4.0, y + FONT_SIZE + 2.0, y + 4.0].into_iter().flat_map(|base| {
            sides.map(|(left, x, anchor)| ([left, base - FONT_SIZE, left + length, base + 1.0], x, base, anchor))
        });
        let misleads = |area: &[f64; 4]| path.iter().any(|&other| distance(area, other) < distance(area, [x, y]));
        let covered = |area: &[f64; 4]| {
            let penalty = if !crowded && misleads(area) { MISLEADING } else { 0.0 };
            penalty + taken.iter().map(|other| overlap(area, other)).sum::<f64>()
        };
        if let Some((area, x, base, anchor)) = spots.min_by(|a, b| covered(&a.0).total_cmp(&covered(&b.0))) {
            taken.push(area);
            let text = markup::xml(&text);
            svg += &format!("<text x=\"{x:.1}\" y=\"{base:.1}\" text-anchor=\"{anchor}\"{style}>{text}</text>\n");
        }
    }
    svg
}

/// The area that two boxes `[left, top, right, bottom]` share.
fn overlap(a: &[f64; 4], b: &[f64; 4]) -> f64 {
    [0, 1].map(|axis| (a[axis + 2].min(b[axis + 2]) - a[axis].max(b[axis])).max(0.0)).iter().product()
}

fn distance(area: &[f64; 4], point: [f64; 2]) -> f64 {
    let [x, y] = [0, 1].map(|axis| point[axis] - point[axis].clamp(area[axis], area[axis + 2]));
    x.hypot(y)
}

fn heat_map(drawing: &Drawing, edges: &[HeatEdge]) -> String {
    let line = |edge: &HeatEdge| {
        let [[x1, y1], [x2, y2]] = edge.stops.map(|stop| drawing.points[drawing.point_of_stop[stop as usize]]);
        format!("<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke-opacity=\"{:.2}\"/>\n", edge.probability)
    };
    let lines: String = edges.iter().filter(|edge| edge.probability >= FAINTEST_HEAT).map(line).collect();
    format!("<g stroke=\"{END_COLOUR}\" stroke-width=\"{:.2}\">\n{lines}</g>\n{}", 1.4 * pen(drawing), dots(drawing))
}

//! What `-o` writes: the same file reordered, or the route in another format.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tourloom::{Solution, formats};

use crate::args::SolveArgs;
use crate::destination::Destination;
use crate::files::{self, Format, Source, benchmark, csv, fpl, geojson, gpx, kml, plan, waypoints};
use crate::input::{Input, Layout, routes};
use crate::mission::{MOST_ITEMS, NewMission};
use crate::report;
use crate::series::Series;

const EXTENSIONS: [(&str, Format); 9] = [
    ("csv", Format::Csv),
    ("plan", Format::Plan),
    ("waypoints", Format::Waypoints),
    ("geojson", Format::GeoJson),
    ("gpx", Format::Gpx),
    ("kml", Format::Kml),
    ("fpl", Format::Fpl),
    ("tour", Format::Tour),
    ("sol", Format::Sol),
];

enum Target {
    One(Destination),
    EachFlight(Series),
}

pub struct Export {
    target: Target,
    /// `None` is the format that was read.
    format: Option<Format>,
    /// What a tour file calls the problem.
    name: String,
    pub new_mission: Option<NewMission>,
}

impl Export {
    /// Refuses now whatever could not be written after the solve.
    pub fn plan(path: &Path, args: &SolveArgs, source: &Source) -> Result<Self> {
        let &Source { ref text, format: read, ref inputs } = source;
        let is_new_mission =
            |format| matches!(format, Some(Format::Plan | Format::Waypoints)) && inputs[0].flight().is_none();
        let check = || -> Result<Option<Format>> {
            let format = Some(format(path, &args.file, read)?).filter(|&format| format != read);
            if let Some(damage) = text.damage().filter(|_| !matches!(format, Some(Format::Tour | Format::Sol))) {
                ensure!(read == Format::Tsplib, "letters would be lost, because {damage}");
            }
            check_flags(args, is_new_mission(format), read == Format::Lines && format.is_none())?;
            format.map_or(Ok(()), |format| check_conversion(format, &inputs[0], args.limit.is_set()))?;
            Ok(format)
        };
        let format = check().with_context(|| format!("cannot write {}", path.display()))?;
        let target = match args.limit.range {
            Some(_) => Target::EachFlight(Series::plan(path, &args.file, args.force)?),
            None => Target::One(Destination::new(path)?),
        };
        if args.limit.budget.is_some() && matches!(&target, Target::One(file) if file.is(&args.file)) {
            bail!("cannot write {}: it is the input, which would lose the stops that are left out", path.display());
        }
        let name = args.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let new_mission =
            is_new_mission(format).then(|| NewMission::new(&inputs[0], args.altitude, args.limit.is_set()));
        Ok(Self { target, format, name, new_mission })
    }

    pub fn write(&self, source: &Source, solution: &Solution) -> Result<()> {
        if let Some(note) = self.note(&source.inputs[0]) {
            report::aside("note", &note);
        }
        match &self.target {
            Target::One(file) => file.write(&self.content(source, &solution.order)?),
            Target::EachFlight(series) => {
                series.write(routes(solution).into_iter().map(|order| self.content(source, order)))
            }
        }
    }

    /// What the pilot should know of a mission in another format than was read.
    fn note(&self, input: &Input) -> Option<String> {
        let Some(flight) = input.flight() else { return self.new_mission.as_ref().map(|mission| mission.note(input)) };
        let has_more = !flight.mission.fence.is_empty() || flight.mission.has_rally_points;
        let note = "a .waypoints file holds no fence and no rally points: load them separately";
        (has_more && self.format == Some(Format::Waypoints)).then(|| note.to_owned())
    }

    /// The file for one route.
    pub fn content(&self, Source { text, inputs, .. }: &Source, order: &[u32]) -> Result<Vec<u8>> {
        let input = &inputs[0];
        let is_mission = input.flight().is_some() || self.new_mission.is_some();
        ensure!(
            !is_mission || input.problem.budget().is_none() || input.has_visit(order),
            "no place to visit fits the budget, so there is no mission to write"
        );
        let Some(format) = self.format else {
            return Ok(text.encode(match &input.layout {
                // A TSPLIB problem's solution has a format of its own.
                Layout::Benchmark => benchmark::write_line(text, order),
                Layout::Slots(slots) => {
                    text.refill(slots, order.iter().map(|&stop| &text[slots[stop as usize].clone()]))
                }
                Layout::Matrix(table) => table.reordered(text, order)?,
                Layout::Mission(flight) => flight.reordered(text, order),
            }));
        };
        check_size(format, input, order)?;
        let content = match format {
            Format::Plan | Format::Waypoints => {
                let (home, instructions) = match (&self.new_mission, input.flight()) {
                    (Some(mission), _) => mission.instructions(input, order),
                    (None, flight) => flight.expect("a mission is new unless it was read").instructions(order),
                };
                ensure!(instructions.len() < MOST_ITEMS, "the mission is past MAVLink's limit of {MOST_ITEMS} items");
                (if format == Format::Plan { plan::write } else { waypoints::write })(home, &instructions)
            }
            Format::Csv => csv::write_route(&input.route(order))?,
            Format::GeoJson => geojson::write_route(&input.route(order)),
            Format::Gpx => gpx::write_route(&input.route(order)),
            Format::Kml => kml::write_route(&input.route(order)),
            Format::Fpl => fpl::write_route(&input.route(order)),
            Format::Sol => formats::write_sol(&input.entries(order)),
            Format::Tour | Format::Tsplib | Format::Lines => formats::write_tour(&self.name, &input.entries(order)),
        };
        Ok(content.into_bytes())
    }
}

/// The format that the extension of `path` asks for. The input's own extension, `.txt` and none ask for the input's.
fn format(path: &Path, input: &Path, read: Format) -> Result<Format> {
    let extension = files::extension(path);
    let own = extension == files::extension(input) || (extension == "json" && read == Format::Plan);
    let plain = matches!(extension.as_str(), "txt" | "");
    match EXTENSIONS.iter().find(|(name, _)| *name == extension) {
        Some(&(_, format)) => Ok(format),
        // The path may be that of the problem itself.
        None if own && read == Format::Tsplib => bail!("the solution of a TSPLIB problem is a .tour or a .sol"),
        None if plain && read == Format::Tsplib => Ok(Format::Tour),
        None if own || plain => Ok(read),
        None if extension == "json" => Ok(Format::GeoJson),
        None => bail!("the extension is unknown: use .{}", EXTENSIONS.map(|(name, _)| name).join(", .")),
    }
}

/// Where a file of many problems is written with its tours.
pub fn plan_lines(path: &Path, args: &SolveArgs) -> Result<Destination> {
    let check = || {
        let is_lines = format(path, &args.file, Format::Lines)? == Format::Lines;
        ensure!(is_lines, "that format holds one route, and there are several problems: use .txt");
        check_flags(args, false, true)
    };
    check().with_context(|| format!("cannot write {}", path.display()))?;
    Destination::new(path)
}

fn check_flags(args: &SolveArgs, is_new_mission: bool, is_lines: bool) -> Result<()> {
    ensure!(is_new_mission || args.altitude.is_none(), "--altitude is for a mission made from a table or a map");
    ensure!(!is_lines || !args.limit.is_set(), "a line holds one tour through all its stops: use --json");
    Ok(())
}

fn check_conversion(format: Format, input: &Input, limited: bool) -> Result<()> {
    if matches!(format, Format::Tour | Format::Sol | Format::Csv) {
        return Ok(());
    }
    ensure!(input.route(&[]).on_earth, "that format needs latitudes and longitudes, which the stops do not have");
    if let Some(flight) = input.flight().filter(|_| matches!(format, Format::Plan | Format::Waypoints)) {
        flight.check_convertible()?;
    }
    // Under a limit, only the solve tells how many stops a route has.
    if limited { Ok(()) } else { check_size(format, input, &input.given_order()) }
}

fn check_size(format: Format, input: &Input, order: &[u32]) -> Result<()> {
    let (count, most) = match format {
        Format::Fpl => (input.route(order).path().count(), fpl::MOST_POINTS),
        Format::Plan | Format::Waypoints => (input.route(order).path().count() + 1, MOST_ITEMS),
        _ => return Ok(()),
    };
    ensure!(count <= most, "{count} points are past that format's limit of {most}");
    Ok(())
}

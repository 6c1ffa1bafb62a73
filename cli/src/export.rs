//! What `-o` writes: the same file reordered, or the route in another format.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tourloom::{Solution, formats};

use crate::args::SolveArgs;
use crate::destination::Destination;
use crate::files::{self, Format, Text, benchmark, csv, fpl, geojson, gpx, kml, plan, waypoints};
use crate::input::{Heights, Input, Layout, Route, RouteStop};
use crate::mission::command::{RETURN_TO_LAUNCH, WAYPOINT};
use crate::mission::{FRAME_HOME, FRAME_NONE, Instruction, MOST_ITEMS};
use crate::report;

/// The height of a new mission's waypoints where nothing gives one, in metres. It is QGroundControl's default.
const DEFAULT_ALTITUDE: f64 = 50.0;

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

pub struct Export {
    destination: Destination,
    /// `None` is the format that was read.
    format: Option<Format>,
    /// What a tour file calls the problem.
    name: String,
    altitude: Option<f64>,
}

impl Export {
    /// Refuses now whatever could not be written after the solve.
    pub fn plan(path: &Path, args: &SolveArgs, read: Format, text: &Text, inputs: &[Input]) -> Result<Self> {
        let check = || -> Result<Option<Format>> {
            let format = Some(format(path, &args.file, read)?).filter(|&format| format != read);
            if let Some(damage) = text.damage().filter(|_| !matches!(format, Some(Format::Tour | Format::Sol))) {
                ensure!(read == Format::Tsplib, "letters would be lost, because {damage}");
            }
            let new_mission = matches!(format, Some(Format::Plan | Format::Waypoints)) && inputs[0].flight().is_none();
            ensure!(new_mission || args.altitude.is_none(), "--altitude is for a mission made from a table or a map");
            format.map_or(Ok(()), |format| check_conversion(format, inputs))?;
            Ok(format)
        };
        let format = check().with_context(|| format!("cannot write {}", path.display()))?;
        let name = args.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { destination: Destination::new(path)?, format, name, altitude: args.altitude })
    }

    pub fn write(&self, text: &Text, inputs: &[Input], solutions: &[Solution]) -> Result<()> {
        let (input, order) = (&inputs[0], &solutions[0].order);
        let Some(format) = self.format else {
            return self.destination.write(&text.encode(match &input.layout {
                Layout::Benchmark => benchmark::write_lines(text, solutions),
                Layout::Slots(slots) => {
                    let moved = order.iter().map(|&stop| &text[slots[stop as usize].clone()]);
                    text.splice(0..text.len(), slots.iter().cloned().zip(moved))
                }
                Layout::Matrix(table) => table.reordered(text, order)?,
                Layout::Mission(flight) => flight.reordered(text, order),
            }));
        };
        let content = match format {
            Format::Plan | Format::Waypoints => {
                let (home, instructions) = self.mission(input, order);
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
        self.destination.write(content.as_bytes())
    }

    /// Home and the items after it: a mission's own, or else a waypoint for each stop.
    fn mission(&self, input: &Input, order: &[u32]) -> ([f64; 3], Vec<Instruction>) {
        if let Some(flight) = input.flight() {
            if !flight.mission.fence.is_empty() || flight.mission.has_rally_points {
                report::aside("note", "a .waypoints file holds no fence and no rally points: load them separately");
            }
            return flight.instructions(order);
        }
        let Route { stops, closed, heights, .. } = input.route(order);
        // A map's elevations are those of the ground, which is no height to fly at.
        let has_heights = matches!(heights, Heights::AboveGround | Heights::Unstated);
        let level = self.altitude.or((!has_heights).then_some(DEFAULT_ALTITUDE));
        let height = level.map_or("its altitude".to_owned(), |metres| format!("{metres} m"));
        let note =
            format!("each waypoint is at {height} above home, which is the first stop (--altitude sets the height)");
        report::aside("note", &(note + "; add a take-off before flying"));
        let waypoint = |RouteStop { place, .. }: &RouteStop| {
            Instruction::at(WAYPOINT, FRAME_HOME, [place.latitude, place.longitude, level.unwrap_or(place.altitude)])
        };
        let back = closed.then(|| Instruction::at(RETURN_TO_LAUNCH, FRAME_NONE, [0.0; 3]));
        let home = stops[0].place;
        let ground = if heights == Heights::AboveSea { home.altitude } else { 0.0 };
        ([home.latitude, home.longitude, ground], stops.iter().map(waypoint).chain(back).collect())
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

fn check_conversion(format: Format, inputs: &[Input]) -> Result<()> {
    let [input] = inputs else {
        bail!("that format holds one route, and there are {} problems: use .txt", inputs.len())
    };
    if matches!(format, Format::Tour | Format::Sol | Format::Csv) {
        return Ok(());
    }
    let route = input.route(&input.given_order());
    ensure!(route.on_earth, "that format needs latitudes and longitudes, which the stops do not have");
    let (count, most) = match format {
        Format::Fpl => (route.path().count(), fpl::MOST_POINTS),
        Format::Plan | Format::Waypoints => {
            input.flight().map_or(Ok(()), |flight| flight.check_convertible())?;
            (route.path().count() + 1, MOST_ITEMS)
        }
        _ => return Ok(()),
    };
    ensure!(count <= most, "{count} points are past that format's limit of {most}");
    Ok(())
}

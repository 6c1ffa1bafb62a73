//! Where each item takes the vehicle, with all altitudes brought to heights above home.

use anyhow::Result;

use super::command::Role;
use super::{Instruction, Item, Mission};
use crate::files::Text;

/// What an altitude is measured from.
#[derive(Clone, Copy, PartialEq)]
enum Datum {
    Sea,
    Home,
    Terrain,
}

/// Reads `MAV_FRAME`. The frames that are left out are local, or are no frames.
fn datum(instruction: &Instruction) -> Option<Datum> {
    match instruction.frame {
        0 | 5 => Some(Datum::Sea),
        3 | 6 => Some(Datum::Home),
        10 | 11 => Some(Datum::Terrain),
        _ => None,
    }
}

/// Whether the item flies to the position in its parameters.
pub fn moves(role: Role) -> bool {
    matches!(role, Role::Waypoint | Role::Curve | Role::Takeoff | Role::Land | Role::Stay)
}

/// ArduPilot's copters take an altitude of zero to mean the one that the vehicle has.
pub fn has_altitude(instruction: &Instruction) -> bool {
    instruction.altitude() != 0.0 && !instruction.altitude().is_nan()
}

/// Points are `[latitude, longitude, height above home]`.
pub struct Track {
    /// The file's home, or else the place of the take-off.
    pub home: Option<[f64; 3]>,
    /// For each item, the point that it flies to, if it flies and the point is known.
    pub points: Vec<Option<[f64; 3]>>,
}

impl Track {
    pub fn new(text: &Text, mission: &Mission, roles: &[Role]) -> Result<Self> {
        let flown: Vec<(&Item, Role)> =
            mission.items.iter().zip(roles.iter().copied()).filter(|&(_, role)| moves(role)).collect();
        for (item, _) in &flown {
            check(&item.instruction).map_err(|why| item.refuse(text, why))?;
        }
        let given = mission.home.filter(|home| home.position().is_some());
        given.map_or(Ok(()), |home| check(&home)).map_err(|why| anyhow::anyhow!("the home position {why}"))?;
        let level = home_level(text, given, &flown)?;
        let takeoff = flown.first().filter(|(_, role)| *role == Role::Takeoff).map(|(item, _)| item.instruction);
        let home =
            given.or(takeoff).and_then(|home| home.position()).map(|[latitude, longitude]| [latitude, longitude, 0.0]);

        let mut here = home;
        let mut fly = |instruction: &Instruction, role: Role| {
            let [latitude, longitude] = instruction.position().or(here.map(|[a, b, _]| [a, b]))?;
            let height = match datum(instruction) {
                _ if !has_altitude(instruction) => here.filter(|_| role != Role::Land).map_or(0.0, |here| here[2]),
                Some(Datum::Sea) => instruction.altitude() - level,
                _ => instruction.altitude(),
            };
            here = if role == Role::Return { home } else { Some([latitude, longitude, height]) };
            here
        };
        let point = |(item, &role): (&Item, &Role)| {
            (moves(role) || role == Role::Return).then(|| fly(&item.instruction, role))?
        };
        Ok(Self { home, points: mission.items.iter().zip(roles).map(point).collect() })
    }

    /// The latitude and longitude of an item's point.
    pub fn position(&self, item: usize) -> Option<[f64; 2]> {
        self.points[item].map(|[latitude, longitude, _]| [latitude, longitude])
    }
}

fn check(instruction: &Instruction) -> Result<(), String> {
    let Some([latitude, longitude]) = instruction.position() else { return check_altitude(instruction) };
    match () {
        _ if datum(instruction).is_none() => {
            Err(format!("is in frame {}, which is not a global one", instruction.frame))
        }
        _ if !(-90.0..=90.0).contains(&latitude) => {
            Err(format!("has the latitude {latitude}, not within 90 degrees; latitude and longitude may be swapped"))
        }
        _ if !(-180.0..=180.0).contains(&longitude) => {
            Err(format!("has the longitude {longitude}, not within 180 degrees"))
        }
        _ => check_altitude(instruction),
    }
}

fn check_altitude(instruction: &Instruction) -> Result<(), String> {
    match instruction.altitude() {
        // MAVLink sends it with 32 bits.
        altitude if altitude.abs() > f64::from(f32::MAX) => Err(format!("has the altitude {altitude:e}, out of range")),
        _ if has_altitude(instruction) && datum(instruction).is_none() => {
            Err(format!("has an altitude in frame {}, which is not a global one", instruction.frame))
        }
        _ => Ok(()),
    }
}

/// Home's altitude above sea level. Where all altitudes are above sea level any level serves, and the first does.
fn home_level(text: &Text, home: Option<Instruction>, flown: &[(&Item, Role)]) -> Result<f64> {
    let first = |wanted: &[Datum], aloft_only: bool| {
        let counts = |&&(item, role): &&(&Item, Role)| {
            has_altitude(&item.instruction)
                && datum(&item.instruction).is_some_and(|datum| wanted.contains(&datum))
                && !(aloft_only && matches!(role, Role::Takeoff | Role::Land))
        };
        flown.iter().find(counts).map(|&(item, _)| item)
    };
    if let Some((terrain, other)) = first(&[Datum::Terrain], true).zip(first(&[Datum::Sea, Datum::Home], true)) {
        let why =
            format!("has its altitude above the terrain, which is not in the file, and item {} has not", other.number);
        return Err(terrain.refuse(text, why));
    }
    let known = home.filter(|home| datum(home) == Some(Datum::Sea) && !home.altitude().is_nan());
    match (known, first(&[Datum::Sea], false), first(&[Datum::Home, Datum::Terrain], false)) {
        (Some(home), ..) => Ok(home.altitude()),
        (None, Some(sea), Some(other)) => {
            let why =
                format!("has its altitude above sea level and item {} has not, and home's is not given", other.number);
            Err(sea.refuse(text, why))
        }
        (None, sea, _) => Ok(sea.map_or(0.0, |item| item.instruction.altitude())),
    }
}

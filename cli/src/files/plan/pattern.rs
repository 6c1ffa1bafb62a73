//! A plan's complex items. A survey lists its items; for the others, which do not, a few are estimated.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{add_simple, check_version, next_number};
use crate::files::Text;
use crate::files::json::{Whole, parse};
use crate::mission::command::{LAND, LAND_START, ROI_NONE, WAYPOINT};
use crate::mission::{FRAME_HOME, FRAME_NONE, FRAME_SEA, Instruction, Item, MOST_ITEMS};

const METRES_PER_DEGREE: f64 = 111_320.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    complex_item_type: String,
    version: Whole<u32>,
}

#[derive(Deserialize)]
struct Survey<'a> {
    #[serde(borrow, rename = "TransectStyleComplexItem")]
    transects: Transects<'a>,
}

#[derive(Deserialize)]
struct Transects<'a> {
    #[serde(borrow, default, rename = "Items")]
    items: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Landing {
    #[serde(alias = "loiterCoordinate")]
    landing_approach_coordinate: [f64; 3],
    land_coordinate: [f64; 3],
    altitudes_are_relative: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct StructureScan {
    #[serde(rename = "polygon")]
    polygon: Vec<[f64; 2]>,
    #[serde(alias = "Altitude")]
    entrance_altitude: f64,
    #[serde(rename = "altitudeRelative")]
    altitude_relative: Option<bool>,
    layers: f64,
    camera_calc: Camera,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Camera {
    distance_to_surface: f64,
}

/// Adds the items of the complex item `raw`, at least one, and returns what it is called.
pub fn add(text: &Text, raw: &str, items: &mut Vec<Item>) -> Result<&'static str> {
    let (head, span): (Head, _) = (parse(text, raw)?, text.span_of(raw));
    let number = next_number(items);
    let locate = |error: anyhow::Error| text.fault(span.start, format!("item {number}: {error}"));
    let (name, versions): (_, &[u32]) = match head.complex_item_type.as_str() {
        "survey" => ("survey", &[4, 5]),
        "CorridorScan" => ("corridor scan", &[2]),
        "StructureScan" => ("structure scan", &[2, 3]),
        "fwLandingPattern" => ("landing pattern", &[2]),
        "vtolLandingPattern" => ("landing pattern", &[1]),
        other => return Err(locate(anyhow!("cannot reorder safely: the pattern {other:?} is unknown"))),
    };
    check_version(&format!("the {name}"), head.version, versions).map_err(locate)?;
    let estimates = match name {
        "landing pattern" => landing(&parse(text, raw)?),
        "structure scan" => structure_scan(&parse(text, raw)?).map_err(locate)?,
        _ => {
            let listed = parse::<Survey>(text, raw)?.transects.items;
            listed
                .first()
                .with_context(|| format!("the {name} has no Items, so its path is missing"))
                .map_err(locate)?;
            listed.iter().try_for_each(|item| add_simple(text, item.get(), items))?;
            Vec::new()
        }
    };
    for instruction in estimates {
        items.push(Item {
            instruction,
            number: next_number(items),
            span: span.clone(),
            number_span: None,
            target_span: None,
        });
    }
    ensure!(items.len() <= MOST_ITEMS, "the mission is past MAVLink's limit of {MOST_ITEMS} items");
    Ok(name)
}

fn frame(relative: bool) -> u8 {
    if relative { FRAME_HOME } else { FRAME_SEA }
}

fn landing(pattern: &Landing) -> Vec<Instruction> {
    let frame = frame(pattern.altitudes_are_relative);
    vec![
        Instruction::at(LAND_START, FRAME_NONE, [0.0; 3]),
        Instruction::at(WAYPOINT, frame, pattern.landing_approach_coordinate),
        Instruction::at(LAND, frame, pattern.land_coordinate),
    ]
}

/// One lap for each layer, from the first corner and back to it, at the camera's distance from the structure.
fn structure_scan(scan: &StructureScan) -> Result<Vec<Instruction>> {
    let count = scan.polygon.len();
    if count < 3 || !(1.0..=(MOST_ITEMS / count) as f64).contains(&scan.layers) {
        bail!("a structure scan cannot have {count} corners and {} layers", scan.layers);
    }
    let middle = [0, 1].map(|axis| scan.polygon.iter().map(|corner| corner[axis]).sum::<f64>() / count as f64);
    let waypoint = |corner: &[f64; 2]| {
        let [north, east] = [corner[0] - middle[0], corner[1] - middle[1]];
        let metres = north.hypot(east * middle[0].to_radians().cos()) * METRES_PER_DEGREE;
        let stretch = scan.camera_calc.distance_to_surface / metres.max(1.0);
        let point = [corner[0] + north * stretch, corner[1] + east * stretch, scan.entrance_altitude];
        Instruction::at(WAYPOINT, frame(scan.altitude_relative != Some(false)), point)
    };
    let laps = scan.polygon.iter().cycle().take(count * scan.layers as usize + 1).map(waypoint);
    // The scan aims the camera at the structure, and lets go of it at the end.
    Ok(laps.chain([Instruction::at(ROI_NONE, FRAME_NONE, [0.0; 3])]).collect())
}

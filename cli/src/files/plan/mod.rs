//! QGroundControl's `.plan` files.

mod pattern;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Text;
use super::json::{Whole, parse};
use crate::mission::command::WAYPOINT;
use crate::mission::fence::Zone;
use crate::mission::{Entry, FRAME_SEA, Instruction, Item, Mission};

const PLAN_VERSION: u32 = 1;
const MISSION_VERSION: u32 = 2;
/// `MAV_TYPE_GENERIC` and `MAV_TYPE_FIXED_WING`.
const GENERIC: u32 = 0;
const FIXED_WING: u32 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Plan<'a> {
    file_type: String,
    version: Whole<u32>,
    #[serde(borrow)]
    mission: Option<&'a RawValue>,
    geo_fence: Option<&'a RawValue>,
    rally_points: Option<RallyPoints>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MissionPart<'a> {
    version: Whole<u32>,
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
    planned_home_position: Option<[Option<f64>; 3]>,
    vehicle_type: Option<Whole<u32>>,
}

#[derive(Deserialize)]
struct RallyPoints {
    #[serde(default)]
    points: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Kind {
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SimpleItem<'a> {
    command: Whole<u16>,
    frame: Whole<u8>,
    #[serde(borrow)]
    params: Vec<&'a RawValue>,
    /// Older files keep the last three parameters here.
    #[serde(default)]
    coordinate: Vec<&'a RawValue>,
    do_jump_id: Option<&'a RawValue>,
    auto_continue: Option<bool>,
}

/// Version 1 has the one `polygon`, and version 2 the rest.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fence {
    version: Whole<u32>,
    polygon: Vec<[f64; 2]>,
    polygons: Vec<Polygon>,
    circles: Vec<CircleZone>,
}

#[derive(Deserialize)]
struct Polygon {
    inclusion: bool,
    polygon: Vec<[f64; 2]>,
}

#[derive(Deserialize)]
struct CircleZone {
    inclusion: bool,
    circle: Circle,
}

#[derive(Deserialize)]
struct Circle {
    center: [f64; 2],
    radius: f64,
}

/// Tells a plan from GeoJSON.
pub fn is_plan(text: &Text) -> Result<bool> {
    #[derive(Deserialize)]
    struct Marks {
        #[serde(rename = "fileType")]
        file_type: Option<IgnoredAny>,
    }
    Ok(parse::<Marks>(text, text)?.file_type.is_some())
}

pub fn read(text: &Text) -> Result<Mission> {
    let plan: Plan = parse(text, text)?;
    ensure!(plan.file_type == "Plan", "the fileType is {:?}, not \"Plan\"", plan.file_type);
    check_version("the plan", plan.version, &[PLAN_VERSION])?;
    let part: MissionPart = parse(text, plan.mission.context("the plan has no mission")?.get())?;
    check_version("the mission", part.version, &[MISSION_VERSION])?;
    let home = part.planned_home_position.map(|home| home.map(|value| value.unwrap_or(f64::NAN)));
    let mut mission = Mission {
        home: home.map(|home| Instruction::at(WAYPOINT, FRAME_SEA, home)),
        fence: plan.geo_fence.map(|raw| fence(text, raw.get())).transpose()?.unwrap_or_default(),
        has_rally_points: plan.rally_points.is_some_and(|rally| !rally.points.is_empty()),
        fixed_wing: part.vehicle_type.filter(|kind| kind.0 != GENERIC).map(|kind| kind.0 == FIXED_WING),
        ..Mission::default()
    };
    for raw in part.items.into_iter().map(RawValue::get) {
        let first = mission.items.len();
        let pattern = match parse::<Kind>(text, raw)?.kind.as_str() {
            "SimpleItem" => add_simple(text, raw, &mut mission.items).map(|()| None)?,
            "ComplexItem" => Some(pattern::add(text, raw, &mut mission.items)?),
            other => return Err(text.fault(text.span_of(raw).start, format!("the item's type {other:?} is unknown"))),
        };
        mission.entries.push(Entry { span: text.span_of(raw), first, pattern });
    }
    Ok(mission)
}

fn check_version(what: &str, Whole(version): Whole<u32>, known: &[u32]) -> Result<()> {
    let names: Vec<String> = known.iter().map(u32::to_string).collect();
    ensure!(known.contains(&version), "{what} has version {version}, and only version {} is known", names.join(" or "));
    Ok(())
}

fn next_number(items: &[Item]) -> u32 {
    items.last().map_or(1, |item| item.number.saturating_add(1))
}

fn add_simple(text: &Text, raw: &str, items: &mut Vec<Item>) -> Result<()> {
    let (item, span): (SimpleItem, _) = (parse(text, raw)?, text.span_of(raw));
    let number = item.do_jump_id.map_or(Ok(Whole(next_number(items))), |id| parse(text, id.get()))?.0;
    let moved = if item.params.len() == 4 { &item.coordinate[..] } else { &[] };
    let value = |raw: &&RawValue| Ok(parse::<Option<f64>>(text, raw.get())?.unwrap_or(f64::NAN));
    let values: Vec<f64> = item.params.iter().chain(moved).map(value).collect::<Result<_>>()?;
    let refuse = |values: Vec<f64>| text.fault(span.start, format!("item {number} has {} params, not 7", values.len()));
    let params = values.try_into().map_err(refuse)?;
    let auto_continue = item.auto_continue.unwrap_or(true);
    let [number_span, target_span] = [item.do_jump_id, Some(item.params[0])].map(|raw| Some(text.span_of(raw?.get())));
    let instruction = Instruction { command: item.command.0, frame: item.frame.0, params, auto_continue };
    items.push(Item { instruction, number, span, number_span, target_span });
    Ok(())
}

fn fence(text: &Text, raw: &str) -> Result<Vec<Zone>> {
    let fence: Fence = parse(text, raw)?;
    let old = (!fence.polygon.is_empty()).then_some(Polygon { inclusion: true, polygon: fence.polygon });
    let polygon = |Polygon { inclusion, polygon }| Zone { inclusion, corners: polygon, radius: None };
    let circle = |CircleZone { inclusion, circle }| Zone {
        inclusion,
        corners: vec![circle.center],
        radius: Some(circle.radius),
    };
    let zones: Vec<Zone> =
        old.into_iter().chain(fence.polygons).map(polygon).chain(fence.circles.into_iter().map(circle)).collect();
    let is_sound = |zone: &Zone| {
        zone.radius.map_or(zone.corners.len() >= 3, |radius| radius > 0.0)
            && zone.corners.iter().all(|[latitude, longitude]| latitude.abs() <= 90.0 && longitude.abs() <= 180.0)
    };
    if !zones.iter().all(is_sound) {
        return Err(text.fault(text.span_of(raw).start, "a zone of the fence has no area, or lies off the Earth"));
    }
    if !zones.is_empty() || fence.version.0 != 0 {
        check_version("the fence", fence.version, &[1, 2])?;
    }
    Ok(zones)
}

pub fn item(Instruction { command, frame, params, auto_continue }: &Instruction, number: u32) -> Value {
    json!({"type": "SimpleItem", "autoContinue": auto_continue, "command": command, "doJumpId": number,
           "frame": frame, "params": params})
}

pub fn write(home: [f64; 3], instructions: &[Instruction]) -> String {
    let items: Vec<_> = instructions.iter().zip(1..).map(|(instruction, number)| item(instruction, number)).collect();
    let plan = json!({
        "fileType": "Plan",
        "version": PLAN_VERSION,
        "groundStation": "Tourloom",
        "geoFence": {"version": 2, "circles": [], "polygons": []},
        "rallyPoints": {"version": 2, "points": []},
        "mission": {"version": MISSION_VERSION, "firmwareType": GENERIC, "vehicleType": GENERIC,
                    "plannedHomePosition": home, "items": items},
    });
    format!("{plan:#}\n")
}

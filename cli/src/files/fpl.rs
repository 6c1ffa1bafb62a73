//! Garmin flight plans. The stops are the route's points, which the waypoint table locates.

use std::collections::HashMap;

use anyhow::{Result, bail};
use roxmltree::Node;

use super::xml::{self, child_text, children, number};
use super::{StopList, Text};
use crate::input::{Heights, Input, Route, RouteStop};
use crate::markup::quoted;

/// The most points that Garmin's schema allows in a route.
pub const MOST_POINTS: usize = 300;
/// The most letters that it allows in a comment.
const COMMENT_LETTERS: usize = 25;

pub fn read(text: &Text, root: Node) -> Result<Input> {
    let mut table: HashMap<&str, Vec<Node>> = HashMap::new();
    for waypoint in children(root, "waypoint-table").flat_map(|table| children(table, "waypoint")) {
        table.entry(child_text(waypoint, "identifier").unwrap_or_default()).or_default().push(waypoint);
    }
    let routes: Vec<Node> = children(root, "route").collect();
    let [route] = routes[..] else { bail!("the flight plan has {} routes, and needs one", routes.len()) };
    let mut list = StopList::default();
    for point in children(route, "route-point") {
        let name = child_text(point, "waypoint-identifier").unwrap_or_default();
        // An airport and a beacon may share their identifier.
        let agrees = |waypoint: &&Node| {
            [("type", "waypoint-type"), ("country-code", "waypoint-country-code")].iter().all(|&(ours, theirs)| {
                child_text(**waypoint, ours).zip(child_text(point, theirs)).is_none_or(|(a, b)| a == b)
            })
        };
        let position = |&waypoint: &Node| -> Result<[f64; 2]> {
            let coordinate = |name| number(text, waypoint, name, child_text(waypoint, name));
            Ok([coordinate("lat")?, coordinate("lon")?])
        };
        let mut positions: Vec<_> =
            table.get(name).into_iter().flatten().filter(agrees).map(position).collect::<Result<_>>()?;
        positions.dedup();
        let [position] = positions[..] else {
            let why = format!("the waypoint table has {} places for {}, and needs one", positions.len(), quoted(name));
            return Err(text.fault(point.range().start, why));
        };
        list.push(point.range(), name, position, None);
    }
    // They are the departure and the destination.
    Ok(Input { keeps_ends: true, ..list.on_earth(text, Heights::None)? })
}

/// User waypoints `WP1`, `WP2` and so on, with as much of their names as a comment may hold.
pub fn write_route(route: &Route) -> String {
    let waypoint = |RouteStop { number, name, place }: &RouteStop| {
        let allowed = |letter: &char| letter.is_ascii_alphanumeric() || " /".contains(*letter);
        let comment: String = name.to_uppercase().chars().filter(allowed).take(COMMENT_LETTERS).collect();
        format!(
            "    <waypoint><identifier>WP{number}</identifier><type>USER WAYPOINT</type><country-code/>\
             <lat>{}</lat><lon>{}</lon><comment>{comment}</comment></waypoint>\n",
            place.latitude, place.longitude
        )
    };
    let point = |RouteStop { number, .. }: &RouteStop| {
        format!(
            "    <route-point><waypoint-identifier>WP{number}</waypoint-identifier>\
             <waypoint-type>USER WAYPOINT</waypoint-type><waypoint-country-code/></route-point>\n"
        )
    };
    format!(
        "{}<flight-plan xmlns=\"http://www8.garmin.com/xmlschemas/FlightPlan/v1\">\n  <waypoint-table>\n{}  \
         </waypoint-table>\n  <route>\n    <route-name>TOURLOOM</route-name>\n    \
         <flight-plan-index>1</flight-plan-index>\n{}  </route>\n</flight-plan>\n",
        xml::DECLARATION,
        route.stops.iter().map(waypoint).collect::<String>(),
        route.path().map(point).collect::<String>()
    )
}

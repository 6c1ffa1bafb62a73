//! A mission cut into blocks: the problem that it poses, and the mission that an order of its blocks makes.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use tourloom::{Place, Problem, Wind};

use super::blocks::{self, Block, Blocks};
use super::command::Role;
use super::track::Track;
use super::{Instruction, Item, Mission, fence};
use crate::files::{Span, Text, place};
use crate::input::RouteStop;

/// Every pair of blocks is checked against the fence, so their number bounds time and memory.
const MOST_FENCED_BLOCKS: usize = 2000;
/// More notes on blocks than this would bury the result.
const MOST_BLOCK_NOTES: usize = 8;

pub struct Flight {
    pub mission: Mission,
    roles: Vec<Role>,
    track: Track,
    blocks: Blocks,
}

impl Flight {
    pub fn new(text: &Text, mission: Mission, notes: &mut Vec<String>) -> Result<Self> {
        let role = |(index, item): (usize, &Item)| match item.meaning() {
            _ if index == 0 && mission.lists_home => Ok(Role::OneShot),
            meaning => meaning.map(|(_, role)| role).map_err(|why| item.refuse(text, why)),
        };
        let roles: Vec<Role> = mission.items.iter().enumerate().map(role).collect::<Result<_>>()?;
        let track = Track::new(text, &mission, &roles)?;
        let blocks = blocks::cut(text, &mission, &roles, &track)?;
        let flight = Self { mission, roles, track, blocks };
        flight.explain_blocks(notes);
        Ok(flight)
    }

    fn name(&self, item: usize) -> String {
        self.mission.entry_name(self.mission.entry_of(item))
    }

    pub fn block_name(&self, block: usize) -> String {
        if block == 0 { "home".to_owned() } else { self.name(self.blocks.list[block].items.start) }
    }

    fn explain_blocks(&self, notes: &mut Vec<String>) {
        let items = &self.mission.items;
        if self.track.home.is_none() && self.track.points.iter().any(Option::is_some) {
            notes.push("the mission has no home position, so its first waypoint stays first".to_owned());
        }
        if self
            .mission
            .entries
            .iter()
            .any(|entry| items[entry.first].is_estimate() && self.roles[entry.first] == Role::Waypoint)
        {
            notes.push(
                "a structure scan's path is not in the file, so its entrance and length are estimates".to_owned(),
            );
        }
        let mut bound = self.blocks.list.iter().filter_map(|Block { items: range, cause }| {
            let [first, last] = [range.start, range.end.checked_sub(1)?].map(|index| items[index].number);
            Some(format!("items {first} to {last} keep their order because of {}", self.name((*cause)?)))
        });
        notes.extend(bound.by_ref().take(MOST_BLOCK_NOTES));
        notes.extend(
            Some(bound.count()).filter(|&more| more > 0).map(|more| format!("{more} more stretches keep theirs")),
        );
    }

    /// The points of one block, each with the item that flies to it. Home has none.
    fn points(&self, block: usize) -> impl Iterator<Item = (Option<usize>, [f64; 3])> {
        let home = self.track.home.filter(|_| block == 0).map(|home| (None, home));
        let flown =
            self.blocks.list[block].items.clone().filter_map(|item| Some((Some(item), self.track.points[item]?)));
        home.into_iter().chain(flown)
    }

    /// One stop for each block.
    pub fn problem(&self, wind: Option<Wind>, notes: &mut Vec<String>) -> Result<Problem> {
        let path = |block| self.points(block).map(|(_, point)| point).collect();
        let mut paths: Vec<Vec<[f64; 3]>> = (0..self.blocks.list.len()).map(path).collect();
        // A mission of commands alone is one block, which is nowhere.
        paths.iter_mut().filter(|path| path.is_empty()).for_each(|path| path.push([0.0; 3]));
        let mut ends: Vec<[[f64; 3]; 2]> = paths.iter().map(|path| [path[0], path[path.len() - 1]]).collect();
        // No leg enters the first block or leaves a fixed last one. With one point for each, a mission of plain
        // waypoints costs the same in both directions, which is quicker to solve.
        let last = ends.len() - 1;
        ends[0][0] = ends[0][1];
        if self.blocks.last_is_fixed {
            ends[last][1] = ends[last][0];
        }
        let mut problem = Problem::from_places(&ends.iter().map(|&[entry, _]| place(entry)).collect::<Vec<_>>())?;
        for (stop, path) in paths.iter().enumerate().filter(|(_, path)| path.len() > 1) {
            problem.set_exit(stop, ends[stop][1])?;
            problem.set_stop_cost(stop, cost(path, wind)?)?;
        }
        problem.set_open(true);
        problem.set_start(0)?;
        if self.blocks.last_is_fixed && last > 0 {
            problem.set_end(last)?;
        }
        if !self.mission.fence.is_empty() {
            self.forbid_breaches(&mut problem, &ends, notes)?;
            problem.set_initial_order(&Vec::from_iter(0..paths.len() as u32))?;
        }
        Ok(problem)
    }

    /// Forbids each new leg that breaks the fence. The author's own legs stay allowed, so there is always a route.
    fn forbid_breaches(&self, problem: &mut Problem, ends: &[[[f64; 3]; 2]], notes: &mut Vec<String>) -> Result<()> {
        let count = ends.len();
        ensure!(
            count <= MOST_FENCED_BLOCKS,
            "{count} waypoints are past the limit of {MOST_FENCED_BLOCKS} with a fence"
        );
        let mut zones = self.mission.fence.clone();
        let corners =
            zones.iter().flat_map(|zone| &zone.corners).map(|&[latitude, longitude]| [latitude, longitude, 0.0]);
        let places: Vec<Place> = ends.iter().flatten().copied().chain(corners).map(place).collect();
        let plane = Problem::from_places(&places)?.plane_points().unwrap_or_default();
        let (ends, corners) = plane.split_at(2 * count);
        zones.iter_mut().flat_map(|zone| &mut zone.corners).zip(corners).for_each(|(corner, flat)| *corner = *flat);
        let is_clear = |from: usize, to: usize| fence::is_clear(&zones, [ends[2 * from + 1], ends[2 * to]]);
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            if to != from && to != from + 1 && !is_clear(from, to) {
                problem.forbid_leg(from, to)?;
            }
        }
        if let Some(to) = (1..count).find(|&to| !is_clear(to - 1, to)) {
            let name = self.block_name(to);
            notes.push(format!("as given, the leg to {name} touches or breaks the fence; no new leg does"));
        }
        Ok(())
    }

    /// The block that holds the entry at this position in the file, counted from 0.
    pub fn block_of(&self, entry: usize) -> Result<usize> {
        let Some(found) = self.mission.entries.get(entry) else {
            bail!("the mission lists only {} items", self.mission.entries.len());
        };
        Ok(self.blocks.list.partition_point(|block| block.items.end <= found.first))
    }

    fn items(&self, order: &[u32]) -> impl Iterator<Item = usize> {
        order.iter().flat_map(|&block| self.blocks.list[block as usize].items.clone())
    }

    pub fn entries(&self, order: &[u32]) -> Vec<u32> {
        let mut entries: Vec<u32> = self.items(order).map(|item| self.mission.entry_of(item) as u32).collect();
        entries.dedup();
        entries
    }

    /// Every point that is flown to, with its block. The first of each entry is named for the item's old number.
    pub fn stops(&self, order: &[u32]) -> Vec<(usize, RouteStop)> {
        let (mut stops, mut previous) = (Vec::new(), None);
        for block in order.iter().map(|&block| block as usize) {
            for (item, point) in self.points(block) {
                let entry = item.map(|item| self.mission.entry_of(item));
                let name = match entry {
                    None => "home".to_owned(),
                    _ if entry == previous => String::new(),
                    Some(entry) => format!("item {}", self.mission.items[self.mission.entries[entry].first].number),
                };
                stops.push((block, RouteStop { number: stops.len() + 1, name, place: place(point) }));
                previous = entry;
            }
        }
        stops
    }

    /// The new number of each item, counting from `first`.
    fn numbers(&self, order: &[u32], first: u32) -> Vec<u64> {
        let mut numbers = vec![0; self.roles.len()];
        self.items(order).zip(u64::from(first)..).for_each(|(item, number)| numbers[item] = number);
        numbers
    }

    /// The same file with its entries in the new order, numbered afresh, and its jumps aimed at the same items.
    pub fn reordered(&self, text: &Text, order: &[u32]) -> String {
        if order.is_sorted() {
            return text.to_string();
        }
        let Mission { items, entries, .. } = &self.mission;
        let numbers = self.numbers(order, items[0].number);
        let renumbered = |entry: u32| {
            let edits = self.mission.items_of(entry as usize).flat_map(|item| {
                let target = self.blocks.targets[item].map(|target| numbers[target]);
                [items[item].number_span.clone().zip(Some(numbers[item])), items[item].target_span.clone().zip(target)]
            });
            let mut edits: Vec<(Span, String)> =
                edits.flatten().map(|(span, number)| (span, number.to_string())).collect();
            edits.sort_by_key(|(span, _)| span.start);
            text.splice(entries[entry as usize].span.clone(), edits)
        };
        let slots = entries.iter().map(|entry| entry.span.clone());
        text.splice(0..text.len(), slots.zip(self.entries(order).into_iter().map(renumbered)))
    }

    /// Refuses a mission that only its own format can hold.
    pub fn check_convertible(&self) -> Result<()> {
        match self.mission.items.iter().position(Item::is_estimate) {
            Some(item) => bail!("only QGroundControl can turn {} into waypoints", self.name(item)),
            None => Ok(()),
        }
    }

    /// Home, and the instructions after it in the new order, for another mission format. They count from 1.
    pub fn instructions(&self, order: &[u32]) -> ([f64; 3], Vec<Instruction>) {
        let skipped = usize::from(self.mission.lists_home);
        let numbers = self.numbers(order, 1 - skipped as u32);
        let instruction = |item: usize| {
            let mut instruction = self.mission.items[item].instruction;
            instruction.params[0] =
                self.blocks.targets[item].map_or(instruction.params[0], |target| numbers[target] as f64);
            instruction
        };
        let home = self.mission.home.map_or([0.0; 3], |home| [4, 5, 6].map(|axis| home.params[axis]));
        (home, self.items(order).skip(skipped).map(instruction).collect())
    }

    /// What the pilot should check before flying the blocks in `order`.
    pub fn cautions(&self, order: &[u32]) -> Vec<String> {
        if order.is_sorted() {
            return Vec::new();
        }
        let mut notes = vec!["the new legs are straight lines: check them for terrain and obstacles".to_owned()];
        let count = order.len();
        let [approach, last] = [order[count - 2], order[count - 1]].map(|block| block as usize);
        if last != count - 1 {
            let name = self.block_name(last);
            notes.push(format!("the mission has no landing or return, and now ends at {name}; --end chooses the end"));
        }
        let glides = self.mission.fixed_wing.is_none() && self.roles[self.blocks.list[last].items.start] == Role::Land;
        if glides && approach != count - 2 {
            let name = self.block_name(approach);
            notes.push(format!("the landing is now approached from {name}; DO_LAND_START keeps a plane's approach"));
        }
        // A shutter or a release is left the same way after each waypoint. A sprayer's valve is not.
        let last_servo = |block: &Block| block.items.clone().rfind(|&item| self.roles[item] == Role::Servo);
        let servos: Vec<usize> = self.blocks.list.iter().filter_map(last_servo).collect();
        let states: BTreeSet<_> =
            servos.iter().map(|&item| self.mission.items[item].instruction.params.map(f64::to_bits)).collect();
        if states.len() > 1 {
            let name = self.name(servos[0]);
            notes.push(format!(
                "{name} and the other servos move with their waypoints, so what one leaves on now covers other legs"
            ));
        }
        notes
    }
}

/// The cost of flying along `path`.
fn cost(path: &[[f64; 3]], wind: Option<Wind>) -> tourloom::Result<f64> {
    let mut problem = Problem::from_places(&path.iter().copied().map(place).collect::<Vec<_>>())?;
    wind.map_or(Ok(()), |wind| problem.set_wind(wind))?;
    Ok((1..path.len()).filter_map(|to| problem.leg(to - 1, to)).sum())
}

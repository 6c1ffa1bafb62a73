//! What is in force as a mission is flown: speed, region of interest, camera triggers and the like.

use std::collections::BTreeMap;

use super::Item;
use super::command::{Channel, Role};

/// For each channel that is set or running, the item that did it.
#[derive(Clone, Default)]
pub struct Effects(BTreeMap<Channel, (usize, Role)>);

impl Effects {
    /// Carries out item `index`. Returns whether it ends something that began outside the mission.
    pub fn apply(&mut self, index: usize, role: Role) -> bool {
        // A region of interest takes the gimbal over, and ending one puts the gimbal back to neutral.
        if let Role::Start(Channel::Roi(device)) | Role::Stop(Channel::Roi(device)) = role {
            self.0.remove(&Channel::Gimbal(device));
        }
        match role {
            Role::Set(channel) | Role::Start(channel) => {
                self.0.insert(channel, (index, role));
                false
            }
            Role::Stop(channel) => self.0.remove(&channel).is_none() && !channel.is_off_at_launch(),
            _ => false,
        }
    }

    /// An item that started something which is still running.
    pub fn running(&self) -> Option<usize> {
        self.0.values().find(|(_, role)| matches!(role, Role::Start(_))).map(|&(index, _)| index)
    }

    /// An item whose value is in force here but not in `other`.
    pub fn missing_from(&self, other: &Self, items: &[Item]) -> Option<usize> {
        let value = |&(index, _): &(usize, Role)| {
            let instruction = &items[index].instruction;
            (instruction.command, instruction.params.map(f64::to_bits))
        };
        self.0.iter().find(|(channel, set)| other.0.get(channel).map(value) != Some(value(set))).map(|(_, set)| set.0)
    }
}
